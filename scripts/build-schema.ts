// Rewrites what is made from the table of options: artrun.schema.json, and the manual's tables of flags.
import { writeFileSync } from 'node:fs';
import { configSchemaText, SCHEMA_FILE } from './config-schema.js';
import { COMMANDS_PAGE, commandsPageText } from './flag-tables.js';

writeFileSync(SCHEMA_FILE, configSchemaText());
writeFileSync(COMMANDS_PAGE, await commandsPageText());

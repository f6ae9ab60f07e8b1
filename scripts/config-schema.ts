// The JSON Schema of artrun.config.json, from the table of options.
import { DURATION } from '../src/cli/duration.js';
import { OPTIONS } from '../src/cli/option-table.js';
import type { OptionSpec } from '../src/core/option-spec.js';
import { packageFile } from '../src/core/package-root.js';

export const SCHEMA_FILE = packageFile('artrun.schema.json');

function schemaOf({
  type,
  list,
  describe,
  default: initial,
  choices,
  range,
  form,
  duration,
  numeric,
  word,
}: OptionSpec): object {
  const limits = { enum: choices, minimum: range?.[0], maximum: range?.[1], pattern: form?.[0] };
  const value = { type: numeric ? [type, 'number'] : type, ...(type === 'string' && { minLength: 1 }), ...limits };
  const other = list
    ? { type: 'array', items: value }
    : duration
      ? { type: 'string', pattern: DURATION }
      : word && { const: word };
  return {
    description: describe,
    default: initial,
    ...(other ? { anyOf: [other, value] } : value),
  };
}

export function configSchemaText(): string {
  const options = Object.entries(OPTIONS).map(([key, spec]) => [key, schemaOf(spec)] as const);
  const schema = {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'artrun.config.json',
    description: 'Each key is a flag of artrun. Flags win over the file, and paths are relative to it.',
    type: 'object',
    allowTrailingCommas: true,
    allowComments: true,
    additionalProperties: false,
    properties: { $schema: { type: 'string' }, ...Object.fromEntries(options) },
  };
  return `${JSON.stringify(schema, null, 2)}\n`;
}

import { classFiles } from './class-files.js';
import { exceptionMessage } from './exception-message.js';
import { httpClient } from './http-client.js';
import { icuNames } from './icu-names.js';
import { icuRegex } from './icu-regex.js';
import { jdkOnlyService } from './jdk-only-service.js';
import { missingApi } from './missing-api.js';
import { nativeLibrary } from './native-library.js';
import { platformDefaults } from './platform-defaults.js';
import { replacedClass } from './replaced-class.js';
import type { Rule } from './rule.js';
import { virtualDeviceLack } from './virtual-device-lack.js';
import { xmlParser } from './xml-parser.js';

/** The first that answers counts, so the more particular come first. */
export const RULES: Rule[] = [
  replacedClass,
  virtualDeviceLack,
  classFiles,
  missingApi,
  nativeLibrary,
  jdkOnlyService,
  xmlParser,
  httpClient,
  icuRegex,
  exceptionMessage,
  icuNames,
  platformDefaults,
];

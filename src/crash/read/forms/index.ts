import type { Form } from '../form.js';
import { anrNotice } from './anr-notice.js';
import { bareTrace } from './bare-trace.js';
import { crashlyticsJava } from './crashlytics-java.js';
import { crashlyticsNative } from './crashlytics-native.js';
import { dropBox } from './dropbox.js';
import { fatalException } from './fatal-exception.js';
import { grapheneOs } from './grapheneos.js';
import { playConsole } from './play-console.js';
import { sanitizer } from './sanitizer.js';
import { sentry } from './sentry.js';
import { threadDump } from './thread-dump.js';
import { tombstone } from './tombstone.js';

/** The first that takes a line has it. */
export const FORMS: Form[] = [
  tombstone,
  fatalException,
  crashlyticsJava,
  crashlyticsNative,
  playConsole,
  sentry,
  grapheneOs,
  sanitizer,
  dropBox,
  threadDump,
  anrNotice,
  bareTrace,
];

import { describe } from 'vitest';
import { testGradleReader } from '../support/gradle-reader.js';

describe.each(['7.4.2', '8.11.1'])('with Gradle %s', (version) => testGradleReader(version));

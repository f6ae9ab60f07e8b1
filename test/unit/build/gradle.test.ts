// Older versions of Gradle are in test/long.
import { testGradleReader } from '../../support/gradle-reader.js';

testGradleReader('9.3.1');

// Test suites that others wrote, as Maven Central has them under the `tests` classifier.
import { junit5, JUNIT_4 } from '../../scripts/support/toolchain.js';

export interface Suite {
  name: string;
  /** `G:A:V` of the library under test. */
  library: string;
  /** What its tests need. */
  dependencies: string[];
  /** The class in plain/ that runs it. */
  launcher: 'Jupiter' | 'JUnit4';
  /** Classes that run nowhere. */
  leftOut: { classes: RegExp; reason: string }[];
}

/** For one suite on one side. */
export const LIMIT_SECONDS = 30 * 60;

export const SUITES: Suite[] = [
  {
    name: 'lang',
    library: 'org.apache.commons:commons-lang3:3.12.0',
    dependencies: [
      ...junit5(),
      'org.junit-pioneer:junit-pioneer:1.9.1',
      'org.hamcrest:hamcrest:2.2',
      'org.easymock:easymock:4.2',
    ],
    launcher: 'Jupiter',
    leftOut: [{ classes: /jmh|HashSetvBitSetTest/, reason: 'JMH benchmarks' }],
  },
  {
    name: 'collections',
    library: 'org.apache.commons:commons-collections4:4.4',
    dependencies: ['junit:junit:4.12', 'org.easymock:easymock:4.2', 'org.apache.commons:commons-lang3:3.9'],
    launcher: 'JUnit4',
    leftOut: [],
  },
  {
    name: 'io',
    library: 'commons-io:commons-io:2.11.0',
    dependencies: [
      ...junit5('5.8.2'),
      'org.junit.platform:junit-platform-commons:1.8.2', // Pioneer would bring an older one.
      'org.junit-pioneer:junit-pioneer:1.4.2',
      'org.mockito:mockito-core:3.11.2',
      'com.google.jimfs:jimfs:1.2',
      'org.apache.commons:commons-lang3:3.12.0',
    ],
    launcher: 'Jupiter',
    leftOut: [{ classes: /\.jmh\./, reason: 'JMH benchmarks' }],
  },
  {
    name: 'codec',
    library: 'commons-codec:commons-codec:1.15',
    dependencies: [JUNIT_4, 'org.apache.commons:commons-lang3:3.8'],
    launcher: 'JUnit4',
    leftOut: [{ classes: /PerformanceTest/, reason: 'benchmarks, which its own build leaves out' }],
  },
];

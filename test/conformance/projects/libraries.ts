// Libraries that others wrote, as whole projects with their own builds.

export interface Library {
  name: string;
  /** A source package of Debian, or the `G:A:V` of a POM with `sources` and `test-sources`, or with a `source-release`. */
  source: { debian: string; suite?: string } | { maven: string } | { release: string };
  /** conda-forge's versions of the tools that build it, if Maven does not. */
  gradle?: { version: string; jdk: string };
  /** The folder of the module, if the project has several. */
  module?: string;
  /** Many of its differences have no cause yet, so they are left out of the share that must have one. */
  lacksCauses?: boolean;
  /** What it is here for. */
  shows: string;
}

export const LIBRARIES: Library[] = [
  { name: 'cli', source: { maven: 'commons-cli:commons-cli:1.9.0' }, shows: 'Jupiter and Mockito' },
  { name: 'dbutils', source: { maven: 'commons-dbutils:commons-dbutils:1.8.1' }, shows: 'JUnit 3 and 4, and Mockito' },
  { name: 'csv', source: { debian: 'libcommons-csv-java' }, shows: 'files by relative path and as resources' },
  { name: 'jsoup', source: { debian: 'jsoup' }, shows: "Failsafe's classes, extensions and a server" },
  { name: 'validator', source: { maven: 'commons-validator:commons-validator:1.7' }, shows: 'locales and XML' },
  {
    name: 'log4j-kotlin',
    source: { release: 'org.apache.logging.log4j:log4j-api-kotlin-parent:1.2.0' },
    module: 'log4j-api-kotlin',
    shows: 'a Kotlin module with backtick names, coroutines and mocks',
  },
  { name: 'jansi', source: { debian: 'jansi', suite: 'trixie' }, shows: 'a JNI library' },
  {
    name: 'jopt',
    source: { debian: 'joptsimple', suite: 'trixie' },
    shows: "reflection's access checks, and BreakIterator",
  },
  { name: 'diff-utils', source: { debian: 'java-diff-utils' }, module: 'java-diff-utils', shows: 'one module of two' },
  {
    name: 'hamcrest',
    source: { debian: 'libhamcrest-java' },
    gradle: { version: '5.6.4', jdk: '11.0.30' },
    shows: 'several modules, under an old Gradle',
  },
  {
    name: 'dom4j',
    source: { debian: 'dom4j', suite: 'trixie' },
    gradle: { version: '6.8.2', jdk: '11.0.30' },
    lacksCauses: true,
    shows: 'an old TestNG, and copies of the XML classes',
  },
];

// Libraries that others wrote, as whole projects with their own builds.

export interface Library {
  name: string;
  /** A source package of Debian 12, or the `G:A:V` of a POM with `sources` and `test-sources`, or with a `source-release`. */
  source: { debian: string } | { maven: string } | { release: string };
  /** The folder of the module, if the project has several. */
  module?: string;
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
];

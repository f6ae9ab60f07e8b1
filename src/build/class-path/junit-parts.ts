// The libraries that make up JUnit, and how to tell that code holds or uses each.

export const JUNIT_PARTS = {
  jupiterApi: part('org.junit.jupiter:junit-jupiter-api', 'org/junit/jupiter/api/Test'),
  jupiterParams: part('org.junit.jupiter:junit-jupiter-params', 'org/junit/jupiter/params/ParameterizedTest'),
  jupiterEngine: part('org.junit.jupiter:junit-jupiter-engine', 'org/junit/jupiter/engine/JupiterTestEngine'),
  vintageEngine: part('org.junit.vintage:junit-vintage-engine', 'org/junit/vintage/engine/VintageTestEngine'),
  commons: part('org.junit.platform:junit-platform-commons', 'org/junit/platform/commons/util/Preconditions'),
  engineApi: part('org.junit.platform:junit-platform-engine', 'org/junit/platform/engine/TestEngine'),
  launcher: part('org.junit.platform:junit-platform-launcher', 'org/junit/platform/launcher/Launcher'),
  suiteApi: part('org.junit.platform:junit-platform-suite-api', 'org/junit/platform/suite/api/SelectClasses'),
  console: part('org.junit.platform:junit-platform-console', 'org/junit/platform/console/ConsoleLauncher'),
  opentest4j: part('org.opentest4j:opentest4j', 'org/opentest4j/AssertionFailedError'),
  apiguardian: part('org.apiguardian:apiguardian-api', 'org/apiguardian/api/API'),
  junit4: part('junit:junit', 'org/junit/runner/JUnitCore'),
  testng: part('org.testng:testng', 'org/testng/TestNG'),
  testngEngine: part('org.junit.support:testng-engine', 'org/junit/support/testng/engine/TestNGTestEngine'),
  hamcrest: part('org.hamcrest:hamcrest', 'org/hamcrest/Matchers'),
  hamcrestCore: part('org.hamcrest:hamcrest-core', 'org/hamcrest/Matcher'),
};

export type JUnitPart = keyof typeof JUNIT_PARTS;

function part(artifact: string, markerClass: string): { artifact: string; marker: string } {
  return { artifact, marker: `${markerClass}.class` };
}

export function allParts(): JUnitPart[] {
  return Object.keys(JUNIT_PARTS) as JUnitPart[];
}

/** Each matches a name in a source, with dots, and in a class file, with slashes. */
const USES: [JUnitPart, RegExp][] = [
  ['jupiterApi', /org[./]junit[./]jupiter[./]/],
  ['jupiterParams', /org[./]junit[./]jupiter[./]params[./]/],
  ['suiteApi', /org[./]junit[./]platform[./]suite[./]api[./]/],
  ['launcher', /org[./]junit[./]platform[./](launcher|engine)[./]/],
  ['commons', /org[./]junit[./]platform[./]commons[./]/],
  ['junit4', /org[./]junit[./]([A-Z*]|runners?[./]|rules[./]|experimental[./]|function[./])|junit[./]framework[./]/],
  ['testng', /org[./]testng[./]/],
  ['hamcrestCore', /org[./]hamcrest[./]/],
  ['hamcrest', /org[./]hamcrest[./](Matchers|\*|(beans|collection|comparator|io|number|object|text|xml)[./])/],
];

export function partsUsedBy(code: string): JUnitPart[] {
  if (!['junit', 'hamcrest', 'testng'].some((word) => code.includes(word))) return [];
  return USES.filter(([, pattern]) => pattern.test(code)).map(([name]) => name);
}

const TEST_MARK =
  /Lorg\/junit\/(Test|runner\/RunWith|jupiter\/api\/(Test|TestFactory|TestTemplate|RepeatedTest)|jupiter\/params\/ParameterizedTest|platform\/suite\/api\/Suite);|junit\/framework\/TestCase|Lorg\/testng\/annotations\/Test;/;

export function looksLikeTest(classFile: string): boolean {
  return TEST_MARK.test(classFile);
}

export function isJUnitClass(path: string): boolean {
  return /^(junit|org\/(junit|hamcrest|opentest4j|apiguardian))\//.test(path);
}

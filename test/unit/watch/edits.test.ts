// When a watch compiles an edit without Maven.
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { writeFiles } from '../../../scripts/support/toolchain.js';
import { Watch } from '../../../src/features/watch/watch.js';
import { build, entriesOf, project, runOnJvm } from '../build/support.js';

const main = (constant, body, more = 'static void spare() {}') => ({
  'src/main/java/Core.java': `public class Core { static final String NAME = "${constant}";
    static String text() { return "${body}"; } ${more} }`,
});
const SOURCES = {
  ...main('name-1', 'body-1'),
  'src/main/java/User.java': 'class User { static final String COPY = Core.NAME + "!"; void use() { Core.spare(); } }',
  'src/test/java/FarTest.java': 'class FarTest { Object near = new NearTest(); }',
  'src/test/java/NearTest.java': `public class NearTest {
    public static void main(String[] words) { System.out.print(User.COPY + Core.text()); } }`,
  'src/test/java/OtherTest.java': 'class OtherTest {}',
};

async function dexOf({ archives }) {
  const files = await Promise.all(archives.map(({ path }) => entriesOf(path)));
  return files.map((entries) => entries.get('classes.dex')?.toString('latin1')).join();
}

const pom = (configuration) => ({
  'pom.xml': `<project><modelVersion>4.0.0</modelVersion>
    <groupId>example</groupId><artifactId>loop</artifactId><version>1-SNAPSHOT</version>
    <build><plugins><plugin><artifactId>maven-compiler-plugin</artifactId><version>3.13.0</version>
    <configuration><release>8</release>${configuration}</configuration></plugin></plugins></build></project>`,
});

test('a watch compiles edits of Java itself, and leaves all else to Maven', async () => {
  vi.stubEnv('MAVEN_OPTS', `${process.env.MAVEN_OPTS ?? ''} -XX:TieredStopAtLevel=1`);
  const root = project({ ...SOURCES, ...pom('<compilerArgs><arg>-Xpkginfo:always</arg></compilerArgs>') });
  const changes = { sinceBuild: new Set(), add() {}, addProject() {} };
  const watch = new Watch(changes, true, () => {});
  onTestFinished(() => watch.compiler.close());
  async function after(files) {
    writeFiles(root, files);
    for (const name of Object.keys(files)) changes.sinceBuild.add(join(root, name));
    const built = await build({ maven: [root], hooks: [watch] });
    await watch.onBuilt(built.modules);
    return { ...built, ranMaven: built.messages.some((message) => message.endsWith('with Maven')) };
  }
  expect((await after({})).ranMaven).toBe(true);

  const body = await after(main('name-1', 'body-2'));
  expect([body.ranMaven, (await dexOf(body)).match(/body-\d/g)]).toEqual([false, ['body-2']]);
  const units = ['OtherTest', 'FarTest', 'NearTest'].map((name) => ({ name, classes: [] }));
  expect(watch.order(units)).toEqual(units.toReversed());

  const constant = await after(main('name-2', 'body-2'));
  expect([constant.ranMaven, new Set((await dexOf(constant)).match(/name-\d/g))]).toEqual([false, new Set(['name-2'])]);
  await expect(after(main('name-2', 'body-2', ''))).rejects.toThrow(/User\.java:1: error: cannot find symbol/);

  const changed = await after({
    ...main('name-3', 'body-4'),
    ...pom('<compilerArgs><arg>-implicit:none</arg></compilerArgs>'),
  });
  expect([changed.ranMaven, await runOnJvm(changed, 'NearTest')]).toEqual([true, 'name-3!body-4']);
  expect((await after(main('name-3', 'body-5'))).ranMaven).toBe(true);
});

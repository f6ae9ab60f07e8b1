// A seeded multi-module project whose modules disagree on all that a build can set, in the terms of neither tool.
import { seeded } from '../../fixtures/plan/planning.js';

const VALUES = ['red', 'green'];
const CHOICES = {
  helper: VALUES,
  resource: VALUES,
  data: VALUES,
  export: VALUES,
  property: VALUES,
  variable: VALUES,
  library: ['3.4', '3.12.0'],
  language: ['de', 'tr'],
  zone: ['Asia/Tokyo', 'Europe/Paris'],
  assertions: [true, false],
  retries: [0, 1],
  testFolder: ['src/test/java', 'checks'],
  excluded: ['', 'BetaTest'],
  /** The property's value in a second execution or test task, which `''` does without. */
  second: ['', '', ...VALUES],
  /** It is a part of the build only under a profile or a condition: never, one that holds, or one that does not. */
  condition: ['', '', 'holds', 'fails'],
};

export function randomProject(seed) {
  const random = seeded(seed);
  const pick = (items) => items[random(items.length)];
  const modules = [];
  for (const folder of ['one', 'libs/two', 'three', 'four'].slice(0, 3 + random(2))) {
    const settings = Object.fromEntries(Object.entries(CHOICES).map(([key, values]) => [key, pick(values)]));
    // Others may depend on the first two, so those are always built.
    const condition = modules.length < 2 ? '' : settings.condition;
    const needs = modules.length > 0 && random(3) > 0 ? pick(modules.slice(0, 2)) : undefined;
    modules.push({ ...settings, condition, folder, name: folder.replace(/.*\//, ''), needs });
  }
  return {
    modules,
    /** Changes a few settings and files, as a user would between two runs. */
    edit() {
      const keys = Object.keys(CHOICES).filter((key) => key !== 'condition' && key !== 'testFolder');
      for (let edits = 0; edits < 6; edits++) {
        const key = pick(keys);
        pick(modules)[key] = pick(CHOICES[key]);
      }
    },
  };
}

/** A flaky test leaves a file of this name in its working folder, until its next attempt. */
export const FLAKY_MARKS = '**/flaky-*';

/** Every module has the same tests, and each test passes with one of the two values of a setting. */
export function sourcesOf({ modules }) {
  const files = {};
  for (const module of modules) {
    const { folder, name, needs, testFolder } = module;
    const sibling = `${folder.replace(/[^/]+/g, '..')}/${(needs ?? modules[0]).folder}/data/value.txt`;
    const is = (expected, actual) => `assertEquals(${JSON.stringify(expected)}, ${actual});`;
    const classes = {
      AlphaTest: {
        helper: is('red', 'Helper.value()'),
        resource: is('red', 'text(getClass().getResourceAsStream("/value.txt"))'),
        data: is('red', 'text(new FileInputStream("data/value.txt"))'),
        sibling: is('red', `text(new FileInputStream("${sibling}"))`),
        property: is('red', 'System.getProperty("colour")'),
        variable: is('red', 'System.getenv("COLOUR")'),
        ...(needs && { imported: is('red', `${needs.name}.Export.value()`) }),
      },
      BetaTest: {
        library: 'Class.forName("org.apache.commons.lang3.Functions");',
        language: is('de', 'Locale.getDefault().getLanguage()'),
        zone: is('Asia/Tokyo', 'TimeZone.getDefault().getID()'),
        assertions: 'assert false;',
        flaky: `File mark = new File("flaky-" + System.getProperty("run"));
          if (mark.createNewFile()) fail("the first time");
          mark.delete();`,
      },
      [`Only${name}Test`]: { passes: '', skipped: 'org.junit.Assume.assumeTrue(false);' },
    };
    for (const [className, tests] of Object.entries(classes)) {
      const methods = Object.entries(tests).map(
        ([method, body]) => `@org.junit.Test public void ${method}() throws Exception { ${body} }`,
      );
      files[`${folder}/${testFolder}/demo/${className}.java`] = `package demo;
        import java.io.*; import java.util.*; import static org.junit.Assert.*;
        public class ${className} {
          static String text(InputStream in) { return new Scanner(in).next(); }
          ${methods.join('\n')}
        }`;
    }
    const returning = (value) => `{ public static String value() { return "${value}"; } }`;
    files[`${folder}/${testFolder}/demo/Helper.java`] = `package demo; class Helper ${returning(module.helper)}`;
    files[`${folder}/src/main/java/${name}/Export.java`] =
      `package ${name}; public class Export ${returning(module.export)}`;
    files[`${folder}/src/test/resources/value.txt`] = module.resource;
    files[`${folder}/data/value.txt`] = module.data;
  }
  return files;
}

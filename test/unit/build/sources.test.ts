import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { writeFiles } from '../../../scripts/support/toolchain.js';
import { WarmCompiler } from '../../../src/build/tools/warm-compiler.js';
import { build, classesIn, condaPackage, entriesOf, failureOf, project, putOnPath, runOnJvm } from './support.js';

const printing = (name, expression) =>
  `public class ${name} { public static void main(String[] words) throws Exception { System.out.print(${expression}); } }`;

test('compiles a folder, and keeps its other files as resources', async () => {
  const src = project({
    'a/Tool.java': 'package a; class Tool { Runnable job = () -> android.util.Log.i("a", "b"); class Inner {} }',
    'a/data.txt': 'kept',
    'module-info.java': 'module a { requires absent; }',
    'a/Stale.class': 'left by hand',
    'a/Tool.java~': 'backup',
    '.git/config': 'hidden',
    'out.jar': 'an earlier output',
  });
  const { archives, sources } = await build({ src: [src], outputs: [join(src, 'out.jar')] });
  expect(await classesIn(archives)).toEqual(expect.arrayContaining(['a.Tool', 'a.Tool$Inner']));
  expect(archives.map(({ holdsTests }) => holdsTests)).toEqual([true, false]);
  expect([...(await entriesOf(archives[1].path))]).toEqual([['a/data.txt', Buffer.from('kept')]]);
  expect(sources).toEqual([src]);
});

test('keeps the names of parameters and locals', async () => {
  const source = printing('Named', 'Named.class.getMethod("main", String[].class).getParameters()[0].getName()');
  const inputs = await build({ src: [project({ 'Named.java': source })] });
  expect(await runOnJvm(inputs, 'Named')).toBe('words');
  expect((await entriesOf(inputs.jvmClassPath[0])).get('Named.class').includes('LocalVariableTable')).toBe(true);
});

test('a byte order mark, CRLF, UTF-16 and a comment in Windows-1252 give the same DEX as clean UTF-8', async () => {
  const text = 'class Text {\n  String word = "café";\n}\n';
  const saved = [
    text,
    `\ufeff${text.replaceAll('\n', '\r\n')}`,
    Buffer.from(`\ufeff${text}`, 'utf16le'),
    Buffer.concat([Buffer.from('/* © */ ', 'latin1'), Buffer.from(text)]),
  ];
  const hashes = new Set();
  for (const content of saved) hashes.add((await build({ src: [project({ 'Text.java': content })] })).archives[0].hash);
  expect(hashes.size).toBe(1);
});

test('a single file may hold a public class of another name, as with java', async () => {
  const folder = project({ 'hello.java': printing('Greeter', '1'), 'Unrelated.java': 'broken' });
  const { archives } = await build({ src: [join(folder, 'hello.java')], purpose: 'main' });
  expect(await classesIn(archives)).toEqual(['Greeter']);
});

test("a compiler error is javac's own text", async () => {
  const src = project({ 'Bad.java': 'class Bad {\n  int é = "text";\n}\n' });
  const { message } = await failureOf({ src: [src] });
  expect(message.split(/\r?\n/).slice(1)).toEqual([
    `${join(src, 'Bad.java')}:2: error: incompatible types: String cannot be converted to int`,
    '  int é = "text";',
    '          ^',
    '1 error',
  ]);
});

test('names what is wrong with --src', async () => {
  const folder = project({ 'lib.jar': '' });
  expect((await failureOf({ src: [join(folder, 'absent')] })).message).toMatch(/no file or folder .*absent/);
  expect((await failureOf({ src: [join(folder, 'lib.jar')] })).hint).toContain('--classpath');
  expect((await failureOf({ src: [project()] })).message).toContain('no .java or .kt file');
});

test('an unchanged build runs no tool, and an edit compiles one file and dexes one archive', async () => {
  const source = (name, value) =>
    `class ${name} { @org.junit.jupiter.api.Test void t() { System.out.print("${value.padEnd(9000)}"); } }`;
  const names = Array.from({ length: 24 }, (_, i) => `T${i}`);
  const src = project(Object.fromEntries(names.map((name) => [`${name}.java`, source(name, '')])));
  const first = await build({ src: [src] });
  expect(first.archives.filter(({ holdsTests }) => holdsTests).length).toBeGreaterThan(2);

  const repeated = await build({ src: [src], compiler: undefined });
  expect([repeated.commands, repeated.messages, repeated.archives]).toEqual([[], [], first.archives]);

  writeFiles(src, { 'T3.java': source('T3', randomUUID()) });
  const edited = await build({ src: [src] });
  expect(edited.messages).toEqual(['compiling 1 Java file', `dexing ${src}`]);
  expect(edited.archives.filter(({ hash }, i) => hash !== first.archives[i].hash)).toHaveLength(1);
});

test('annotation processors on the class path run again after every edit', async () => {
  const processor = project({
    'META-INF/services/javax.annotation.processing.Processor': 'Counter',
    'Counter.java': `import javax.annotation.processing.*; import javax.lang.model.element.*;
      @SupportedAnnotationTypes("*") public class Counter extends AbstractProcessor {
        boolean done;
        public boolean process(java.util.Set<? extends TypeElement> annotations, RoundEnvironment round) {
          if (done) return false;
          done = true;
          try (java.io.Writer out = processingEnv.getFiler().createSourceFile("Count").openWriter()) {
            out.write("class Count { static int value = " + round.getRootElements().size() + "; }");
          } catch (java.io.IOException error) { throw new RuntimeException(error); }
          return false;
        }
      }`,
  });
  const classpath = (await build({ src: [processor] })).jvmClassPath;
  const src = project({ 'Main.java': printing('Main', 'Count.value') });
  expect(await runOnJvm(await build({ src: [src], classpath }), 'Main')).toBe('1');
  writeFiles(src, { 'Other.java': 'class Other {}' });
  expect(await runOnJvm(await build({ src: [src], classpath }), 'Main')).toBe('2');
});

test('an aborted build stops, and its compiler serves the next', async () => {
  const compiler = new WarmCompiler();
  const src = project({ 'A.java': 'class A {}' });
  const stop = new AbortController();
  const onCommand = () => setTimeout(() => stop.abort(new Error('stopped')));
  await expect(build({ src: [src], compiler, signal: stop.signal, onCommand })).rejects.toThrow('stopped');
  expect(await classesIn((await build({ src: [src], compiler })).archives)).toEqual(['A']);
  await compiler.close();
});

test('compiles Kotlin and Java that use each other', async ({ skip }) => {
  const prefix = (await condaPackage('kotlin', '2.3.20')) ?? skip('needs micromamba, to install Kotlin');
  putOnPath(join(prefix, 'libexec', 'kotlin', 'bin'));
  const src = project({
    'Sum.kt': '\ufeffobject Sum { @JvmStatic fun of() = listOf(Main.BASE, 2).map { it * 2 }.sum() }',
    'SumTest.kt': 'import kotlin.test.*\nclass SumTest { @Test fun adds() = assertEquals(84, Sum.of()) }',
    'Main.java': printing('Main', 'Sum.of()').replace('{', '{ public static int BASE = 40;'),
  });
  const inputs = await build({ src: [src] });
  expect(await runOnJvm(inputs, 'Main')).toBe('84');
  expect(await classesIn(inputs.archives)).toEqual(
    expect.arrayContaining(['Sum', 'SumTest', 'kotlin.Unit', 'org.junit.jupiter.engine.JupiterTestEngine']),
  );
  expect((await build({ src: [src] })).commands).toEqual([]);
});

test('names beyond ASCII work in the C locale', async () => {
  vi.stubEnv('LC_ALL', 'C');
  const [library] = (await build({ src: [project({ 'Thé.java': 'class Thé {}' })] })).jvmClassPath;
  const classpath = writeFiles(project(), { 'é.jar': readFileSync(library) });
  const src = project({ 'Café.java': 'class Café extends Thé {}' });
  expect(await classesIn((await build({ src: [src], classpath, compiler: undefined })).archives)).toEqual([
    'Café',
    'Thé',
  ]);
});

test('a source that is not UTF-8 is named', async () => {
  const folder = project({ 'Text.java': Buffer.from('class Text { String word = "café"; }', 'latin1') });
  expect((await build({ src: [folder] })).messages).toContainEqual(expect.stringMatching(/Text\.java .* as UTF-8/));
});

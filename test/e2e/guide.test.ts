// Follows each page of the guide: saves its files, types its commands, and looks for the output that it shows.
import { readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { findJdk } from '../../src/build/tools/jdk.js';
import { literalPattern } from '../../src/core/literal-pattern.js';
import { packageFile } from '../../src/core/package-root.js';
import { CLI, project, transcript } from '../support/cli.js';
import { hasVirtualDevice, useDevice } from '../support/device.js';

const device = useDevice();
const GUIDE = packageFile('docs', 'guide');
const PROMPT = /^[\w-]+\[1\] /;

/** `…` stands for any text, and a run takes any time. */
const patternOf = (line) =>
  new RegExp(
    literalPattern(line)
      .replaceAll('…', '.*')
      .replace(/ in [\d\\.]+ s$/, ' in '),
  );

test.runIf(hasVirtualDevice).each(readdirSync(GUIDE))('%s is true', { timeout: 600_000 }, async (page) => {
  const blocks = [...readFileSync(join(GUIDE, page), 'utf8').matchAll(/^```(\w+)\n([^]*?)^```/gm)];
  const files = blocks.flatMap(([, , text]) => {
    const name = /^(?:\/\/|<!--) (\S+\.\w+)/.exec(text)?.[1];
    return name ? [[name, text]] : [];
  });
  const cwd = project(Object.fromEntries(files));
  const { home } = await findJdk();
  const PATH = [join(home, 'bin'), process.env.PATH].join(delimiter);
  const env = { PATH, JAVA_HOME: home, ANDROID_SERIAL: device.serial, GITHUB_ACTIONS: undefined, NO_COLOR: '1' };
  const commands = blocks.flatMap(([, kind, text]) => (kind === 'console' ? text.split(/^\$ /m).slice(1) : []));
  expect(commands.length).toBeGreaterThan(1);

  const waiting = [];
  for (const [command, ...lines] of commands.map((text) => text.trimEnd().split('\n'))) {
    const script = `exec ${command.replace(/^artrun/, '"$0" "$1"')} 2>&1`;
    const running = execa('sh', ['-c', script, process.execPath, CLI], { cwd, env, reject: false });
    onTestFinished(() => void running.kill());
    const output = transcript(running.stdout);
    if (PROMPT.test(lines[0] ?? '')) await output.until(/VM Started[^]*\[1\] /);
    const isInteractive = /^(artrun debug|jdb)/.test(command);
    if (!isInteractive) await running;
    for (const line of lines) {
      if (PROMPT.test(line)) running.stdin.write(`${line.replace(PROMPT, '')}\n`);
      else await output.until(patternOf(line), isInteractive ? 300_000 : 100);
    }
    if (command.startsWith('artrun debug')) waiting.push(running);
    else if (lines.length === 0) expect((await running).exitCode, output.text).toBe(0);
  }
  for (const running of waiting) expect((await running).exitCode).toBe(0);
});

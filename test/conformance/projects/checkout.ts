// Fetches a library's project, as its authors left it.
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { globSync } from 'tinyglobby';
import { builtOnce, writeFiles, type Files } from '../../../scripts/support/toolchain.js';
import { withZip } from '../../../src/core/zip.js';
import type { Library } from './libraries.js';

/** The folder is kept between runs, with all that its build writes there. */
export async function checkOut({ source }: Library): Promise<string> {
  const fill = (draft: string): Promise<void> => {
    if ('debian' in source) return fromDebian(source.debian, source.suite ?? 'bookworm', draft);
    return 'release' in source ? fromRelease(source.release, draft) : fromMaven(source.maven, draft);
  };
  return join(await builtOnce(['conformance library', source], fill), 'project');
}

/** The authors' own archive, without Debian's patches. It uses package lists of its own, so it needs no root. */
async function fromDebian(name: string, suite: string, folder: string): Promise<void> {
  const optionsFor = (home: string): string[] =>
    [
      'APT::Sandbox::User=root',
      `Dir::Etc::SourceList=${home}/sources.list`,
      'Dir::Etc::SourceParts=-',
      `Dir::State::Lists=${home}/lists`,
      `Dir::Cache=${home}/cache`,
    ].flatMap((option) => ['-o', option]);
  const home = await builtOnce(['debian source lists', suite], async (draft) => {
    const targets = ['indextargets', '--no-release-info', '--format', '$(REPO_URI)', 'Release: bookworm'];
    const [mirror] = (await execa('apt-get', targets)).stdout.split('\n');
    writeFiles(draft, { 'sources.list': `deb-src ${mirror} ${suite} main\n` });
    for (const part of ['lists/partial', 'cache/archives/partial']) mkdirSync(join(draft, part), { recursive: true });
    await execa('apt-get', ['-qq', ...optionsFor(draft), 'update']);
  });
  await execa('apt-get', ['-qq', ...optionsFor(home), 'source', '--download-only', name], { cwd: folder });
  mkdirSync(join(folder, 'project'));
  const [archive = ''] = globSync('*.orig.tar.{gz,xz,bz2}', { cwd: folder });
  await execa('tar', ['xf', archive, '--strip-components=1', '-C', 'project'], { cwd: folder });
  // A wrapper would download a Gradle of its own.
  rmSync(join(folder, 'project', 'gradlew'), { force: true });
}

async function fetch(artifact: string, folder: string): Promise<string> {
  rmSync(join(folder, 'fetched'), { recursive: true, force: true });
  const goal = 'org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy';
  await execa('mvn', ['-B', '-q', goal, `-Dartifact=${artifact}`, '-DoutputDirectory=fetched'], { cwd: folder });
  return globSync('fetched/*', { cwd: folder, absolute: true }).join();
}

async function fromRelease(coordinate: string, folder: string): Promise<void> {
  const archive = await fetch(`${coordinate}:zip:source-release`, folder);
  await withZip(archive, archive, async (zip) => {
    for (const name of zip.names) writeFiles(folder, { [name.replace(/^[^/]+/, 'project')]: await zip.read(name) });
  });
}

async function fromMaven(coordinate: string, folder: string): Promise<void> {
  const files: Files = { 'pom.xml': readFileSync(await fetch(`${coordinate}:pom`, folder)) };
  for (const [classifier, tree] of Object.entries({ sources: 'src/main', 'test-sources': 'src/test' })) {
    const jar = await fetch(`${coordinate}:jar:${classifier}`, folder);
    await withZip(jar, jar, async (zip) => {
      for (const name of zip.names.filter(
        (each) => !/^META-INF\/(MANIFEST|maven|DEPENDENCIES|LICENSE|NOTICE)/.test(each),
      )) {
        const language = name.endsWith('.java') ? 'java' : name.endsWith('.kt') ? 'kotlin' : 'resources';
        files[`${tree}/${language}/${name}`] = await zip.read(name);
      }
    });
  }
  writeFiles(join(folder, 'project'), files);
}

export interface InputOptions {
  apk: string[];
  classpath: string[];
  src: string[];
  dependency: string[];
  gradle: string[];
  maven: string[];
  /** Maven's `-pl`, or Gradle's paths. */
  module: string[];
  mavenProfile: string[];
  variant: string;
  /** False to leave Surefire's and Gradle's test settings unread. */
  buildSettings: boolean;
  /** The names of settings that a run may do without. */
  accept: string[];
  rebuild: boolean;
  junitVersion?: string;
  minApi?: number;
}

/** The options that a build has settings for. */
export interface ModuleOptions extends InputOptions {
  define: string[];
  env: string[];
  runnerArg: string[];
  checkJni: boolean;
  mapping: string[];
  symbols: string[];
  retries?: number;
  failOnFlaky?: boolean;
  isolate?: 'none' | 'class' | 'test';
  /** The JVMs that the build runs at once, unless the user has set `jobs`. */
  forks?: number;
  replay?: boolean;
  instrument?: boolean;
  instrumentNeeded?: boolean;
  disableAnimations?: boolean;
  installOption?: string[];
  utilApk?: string[];
  /** Those that the user set. The others have their defaults, which give way to the build. */
  chosen?: string[];
}

export function needsBuild({ classpath, src, dependency, gradle, maven }: InputOptions): boolean {
  return [classpath, src, dependency, gradle, maven].some((inputs) => inputs.length > 0);
}

export function hasInputs(options: InputOptions): boolean {
  return options.apk.length > 0 || needsBuild(options);
}

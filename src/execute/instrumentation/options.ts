import type { InstrumentChoice } from '../../plan/android/choice.js';

export interface InstrumentationOptions extends InstrumentChoice {
  keepInstalled: boolean;
  /** Where these two are undefined, the build decides. */
  clearPackageData?: boolean;
  disableAnimations?: boolean;
  installOption: string[];
  utilApk: string[];
}

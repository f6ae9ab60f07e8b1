/** What makes a run's working folder a VM's home and temporary folder too, on a device and on the JVM alike. */
export function workFolderSettings(folder: string): { properties: string[]; environment: string[] } {
  return {
    properties: [`java.io.tmpdir=${folder}`, `user.home=${folder}`],
    environment: [`HOME=${folder}`, `TMPDIR=${folder}`],
  };
}

/** Stands for the working folder in a property or a variable, until the place of the run is known. */
export const WORK_FOLDER = '{artrun:work}';

export function withWorkFolder(words: string[], folder: string): string[] {
  return words.map((word) => word.replaceAll(WORK_FOLDER, () => folder));
}

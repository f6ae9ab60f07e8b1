// Classes of the inputs that a device has too. Its boot class path comes first, in a run as in an app.
import { ApiLevel } from '../core/api-levels.js';
import { isVirtualDevice } from '../core/virtual-model.js';
import { count } from '../core/words.js';
import { classesInCopiedPackages, copiedPackageOf } from '../dex/namesakes.js';
import type { MaybeReadArchive } from '../dex/read-archive.js';
import type { DeviceSummary } from '../events/events.js';
import { groupBy, unique } from '../core/collections.js';

/** Copies that are no public API, by some classes that are sure to be in them. */
const HIDDEN_COPIES = [
  { lastLevel: ApiLevel.lastWithKxml, classes: /^org\.kxml2\.io\.KXml(?:Parser|Serializer)$/ },
  {
    lastLevel: ApiLevel.lastWithApacheHttp,
    classes:
      /^org\.apache\.http\.(?:Http(?:Entity|Host|Request|Response)|message\.BasicLineFormatter|client\.HttpClient)$/,
  },
];

/** The label of its archive, by the class's name. */
export async function replacedClasses(
  archives: MaybeReadArchive[],
  device: DeviceSummary,
): Promise<Map<string, string>> {
  const replaced = new Map<string, string>();
  for (const archive of archives) {
    const names = await classesInCopiedPackages(archive);
    if (names.length === 0) continue;
    const { apiLevelOf } = await import('../crash/diagnose/api-table.js');
    const isOnDevice = (name: string): boolean =>
      // What is left of Apache's client is a part of the framework.
      !(isVirtualDevice(device) && name.startsWith('org.apache.http.')) &&
      ((apiLevelOf(name) ?? Infinity) <= device.apiLevel ||
        HIDDEN_COPIES.some(({ lastLevel, classes }) => device.apiLevel <= lastLevel && classes.test(name)));
    for (const name of names) if (!replaced.has(name) && isOnDevice(name)) replaced.set(name, archive.label);
  }
  return replaced;
}

export async function replacementNotices(archives: MaybeReadArchive[], devices: DeviceSummary[]): Promise<string[]> {
  const notices: string[] = [];
  for (const device of devices) {
    for (const [label, classes] of groupBy([...(await replacedClasses(archives, device))], ([, label]) => label)) {
      const packages = unique(classes.map(([name]) => copiedPackageOf(name))).join(', ');
      const what = count(classes.length, 'class', 'classes');
      notices.push(
        `API ${device.apiLevel} has its own ${packages}, which replaces at least ${what} of ${label}, as it would in an app`,
      );
    }
  }
  return unique(notices);
}

// Profiles for the flame graph: a tab of a run's report, or a page of their own for a program or benchmarks.
import type { Profile } from '../../events/measured.js';
import { writeReportFile } from '../report-file.js';
import { visibleText } from '../visible-text.js';
import { pageOf } from './page.js';

export type PageProfile = Omit<Profile, 'traces'>;

export function pageProfile({ totalMicroseconds, hottest, calls }: Profile): PageProfile {
  return {
    totalMicroseconds,
    hottest: hottest.map((times) => ({ ...times, method: visibleText(times.method) })),
    calls: calls.map(([depth, name, total]) => [depth, visibleText(name), total]),
  };
}

export function writeProfilePage(file: string, profiles: [title: string, profile: Profile][]): void {
  const data = profiles.map(([title, profile]) => [visibleText(title), pageProfile(profile)]);
  writeReportFile(file, '--html', pageOf('profile.html', ['elements.js', 'flame.js', 'profile.js'], data));
}

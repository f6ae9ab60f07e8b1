export interface BuildChoices {
  mavenProfile: string[];
  buildSettings: boolean;
  rebuild: boolean;
}

/** Without those that have their defaults, so that what is saved of other runs stays as version 0.1 reads it. */
export function buildChoicesIn({ mavenProfile = [], buildSettings }: Partial<BuildChoices>): Partial<BuildChoices> {
  return { ...(mavenProfile.length > 0 && { mavenProfile }), ...(buildSettings === false && { buildSettings }) };
}

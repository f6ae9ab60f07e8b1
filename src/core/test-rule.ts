/** Which tests one run of Surefire, or Gradle's test task, takes. An empty list rules nothing out. */
export interface TestRule {
  /** The labels of the class folders that it looks in. It says nothing about other classes. */
  folders: string[];
  includes: NamePattern[];
  excludes: NamePattern[];
  /** Patterns of Gradle's `--tests`. */
  filters: string[];
  excludeFilters: string[];
  /** Tag expressions. */
  tags: string[];
  excludeTags: string[];
  /** Ids of the Platform's engines. JUnit 3 and 4 count as `junit-vintage`. */
  engines: string[];
  excludeEngines: string[];
}

/** Java's regular expressions, for a whole name. One that is absent matches any. */
export interface NamePattern {
  /** For a path such as `com/example/Outer$Inner.class`. */
  classFile?: string;
  method?: string;
}

export const ENGINES = { jupiter: 'junit-jupiter', vintage: 'junit-vintage', testng: 'testng' };

export function takesEngine({ engines, excludeEngines }: TestRule, id: string): boolean {
  return (engines.length === 0 || engines.includes(id)) && !excludeEngines.includes(id);
}

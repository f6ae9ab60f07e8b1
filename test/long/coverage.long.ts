// Coverage of libraries that others wrote, against JaCoCo's Maven plugin on the JVM.
import { expect, test } from 'vitest';
import { compareCoverage } from '../conformance/projects/coverage.js';
import { LIBRARIES } from '../conformance/projects/libraries.js';
import { useDevice } from '../support/device.js';

const device = useDevice();

test.each(LIBRARIES.filter(({ name }) => ['cli', 'csv', 'dbutils', 'log4j-kotlin'].includes(name)))(
  "each line of $name has JaCoCo's counts",
  async (library) => {
    const { lines, differences } = await compareCoverage(library, device.serial);
    expect(lines).toBeGreaterThan(200);
    expect(differences).toEqual([]);
  },
  1_800_000,
);

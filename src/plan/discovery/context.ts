// What every part of discovery works with.
import type { ClassPath } from '../../dex/class-path.js';
import { AllowList, UNDERSTOOD_IN_TREES } from '../runners/allow-list.js';
import type { PlatformSetup } from '../runners/platform-setup.js';
import { AnnotationSearch } from './annotation-search.js';
import { JupiterMethods } from './jupiter-methods.js';

export interface DiscoveryContext {
  classPath: ClassPath;
  platform: PlatformSetup;
  annotations: AnnotationSearch;
  jupiterMethods: JupiterMethods;
  allowList: AllowList;
  treeAllowList: AllowList;
  notices: Set<string>;
}

export function createContext(classPath: ClassPath, platform: PlatformSetup): DiscoveryContext {
  const annotations = new AnnotationSearch(classPath);
  return {
    classPath,
    platform,
    annotations,
    jupiterMethods: new JupiterMethods(classPath, annotations),
    allowList: new AllowList(classPath, annotations),
    treeAllowList: new AllowList(classPath, annotations, UNDERSTOOD_IN_TREES),
    notices: new Set(),
  };
}

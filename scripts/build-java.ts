// npm run build:java
import { rebuildStaleJars } from './java-jars.js';

await rebuildStaleJars();

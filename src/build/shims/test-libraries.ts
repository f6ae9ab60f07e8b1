// The test libraries that artrun helps, and how. Nothing here applies to any other class.
import { ANNOTATED_TYPES, BACKPORTS, FOR_JUNIT_6, GROOVY_CALLS, JAVA_BEANS, JAVA_PATTERNS } from './backports.js';
import type { Redirect } from './rules.js';

export interface TestLibrary {
  name: string;
  /** Matches the internal names of its classes. */
  classes: RegExp;
  /** Without a match in some other class file, it is left as it is. */
  usedIf?: RegExp;
  /** A class file that only the versions which need help have. */
  onlyIf?: string;
  /** It is helped only beside one of these, since elsewhere it may be part of the code under test. */
  onlyWith?: string[];
  redirects: Redirect[];
}

const GENERATED_CLASSES = 'a DEX loader for its generated classes';
const BYTE_BUDDY: Redirect[] = [
  {
    kind: 'last-argument',
    from: String.raw`.*/DynamicType\$Unloaded\.load\(Ljava/lang/ClassLoader;L.*/ClassLoadingStrategy;\).*`,
    to: 'dev/artrun/shims/DexStrategy',
    gives: GENERATED_CLASSES,
    needs: ['dex'],
  },
  // Byte Buddy takes Android for Java 5, whose classes cannot call default methods.
  {
    kind: 'default-argument',
    from: String.raw`(.*)/ByteBuddy\.<init>\(\)V`,
    to: '$1/ClassFileVersion.JAVA_V8',
    gives: GENERATED_CLASSES,
    needs: [],
  },
];

const API_LEVEL = { gives: 'the API level without android.os.Build', needs: ['backports' as const] };
const BUILD_VERSION: Redirect[] = [
  { kind: 'type', from: String.raw`android/os/Build\$VERSION`, to: 'dev/artrun/shims/BuildVersion', ...API_LEVEL },
  { kind: 'text', from: String.raw`android\.os\.Build\$VERSION`, to: 'dev.artrun.shims.BuildVersion', ...API_LEVEL },
];

const PROPERTIES: Redirect = {
  kind: 'call',
  from: String.raw`java/lang/System\.getProperty\(Ljava/lang/String;\).*`,
  to: 'dev/artrun/shims/Properties',
  gives: 'a folder for its generated classes',
  needs: ['backports'],
};

const SCANNING: Redirect = {
  kind: 'call',
  from: String.raw`java/lang/ClassLoader\.getResources\(.*`,
  to: 'dev/artrun/shims/Scanning',
  gives: 'class path scanning',
  needs: ['scanning'],
};

const CLASS_GRAPH: Redirect = {
  kind: 'call',
  from: String.raw`io/github/classgraph/ClassGraph\.scan\(\).*`,
  to: 'dev/artrun/shims/ClassGraphScan',
  gives: 'class path scanning',
  needs: ['class-graph'],
  onlyIf: 'io/github/classgraph/ClassGraph.class',
};

const STACK_WALKER: Redirect = {
  kind: 'type',
  from: String.raw`java/lang/(StackWalker.*)`,
  to: 'dev/artrun/shims/$1',
  gives: 'StackWalker',
  needs: ['stack-walker'],
  until: 34,
};

const MOCK_MAKER: Pick<Redirect, 'gives' | 'needs' | 'onlyIf'> = {
  gives: "artrun's mock maker in place of the inline one",
  needs: ['hooks', 'mockito'],
  onlyIf: 'org/mockito/MockedConstruction.class',
};

const MOCKK_AGENT: typeof MOCK_MAKER = {
  gives: "artrun's mock maker in place of its agent",
  needs: ['dex', 'hooks', 'mockk'],
  onlyIf: 'net/bytebuddy/ByteBuddy.class',
};

export const TEST_LIBRARIES: TestLibrary[] = [
  {
    name: 'Mockito',
    classes: /^org\/mockito\/(?!android\/)/,
    usedIf: /org\/mockito\//,
    redirects: [
      ...BYTE_BUDDY,
      {
        kind: 'text',
        from: String.raw`org\.mockito\.internal\.creation\.bytebuddy\.InlineByteBuddyMockMaker`,
        to: 'dev.artrun.shims.HookMockMaker',
        ...MOCK_MAKER,
      },
      // Mockito leaves out of its messages the frames of classes whose names hold this, which none has had since version 1.
      { kind: 'text', from: String.raw`\$\$EnhancerByMockitoWithCGLIB\$\$`, to: 'dev.artrun.shims.', ...MOCK_MAKER },
      ...BACKPORTS,
    ],
  },
  { name: 'mockito-android', classes: /^org\/mockito\/android\//, redirects: [PROPERTIES] },
  {
    name: 'dexmaker',
    classes: /^com\/android\/dx\/(DexMaker|stock\/|mockito\/)/,
    onlyWith: ['Mockito'],
    redirects: [PROPERTIES, ...BUILD_VERSION],
  },
  {
    name: 'MockK',
    classes: /^io\/mockk\//,
    usedIf: /io\/mockk\//,
    redirects: [
      {
        kind: 'text',
        from: String.raw`io\.mockk\.proxy\.(android\.Android|jvm\.Jvm)MockKAgentFactory`,
        to: 'dev.artrun.shims.HookAgentFactory',
        ...MOCKK_AGENT,
      },
      {
        kind: 'call',
        from: String.raw`io/mockk/impl/stub/StubRepository\.stubFor\(.*`,
        to: 'dev/artrun/shims/MockKChecks',
        ...MOCKK_AGENT,
      },
      ...BACKPORTS,
    ],
  },
  {
    name: 'Objenesis',
    classes: /^org\/objenesis\//,
    onlyWith: ['Mockito', 'MockK', 'Spock'],
    redirects: BUILD_VERSION,
  },
  {
    name: 'Byte Buddy',
    classes: /^net\/bytebuddy\/utility\/dispatcher\//,
    onlyWith: ['Mockito', 'MockK', 'Spock'],
    redirects: [
      // The first versions with this package, which Mockito 3.11 uses, do not start without defining a class.
      {
        kind: 'call',
        from: String.raw`.*\$DynamicClassLoader\.defineClass\(.*ProtectionDomain;\).*`,
        to: 'dev/artrun/shims/DexStrategy',
        gives: GENERATED_CLASSES,
        needs: ['dex'],
        onlyIf: 'net/bytebuddy/utility/dispatcher/JavaDispatcher$Invoker$CreationAction.class',
      },
    ],
  },
  {
    name: 'AssertJ',
    classes: /^org\/assertj\/core\/(?!internal\/bytebuddy\/)/,
    usedIf: /org\/assertj\/core\/api\/[\w/]*(Soft|Assumptions)/,
    redirects: BYTE_BUDDY,
  },
  {
    name: 'JUnit 6',
    classes: /^org\/junit\/(jupiter|platform|vintage)\//,
    onlyIf: 'org/junit/platform/engine/CancellationToken.class',
    redirects: FOR_JUNIT_6,
  },
  // Its assertions have backtick names.
  { name: 'Kluent', classes: /^org\/amshove\/kluent\//, redirects: [] },
  { name: 'jqwik', classes: /^net\/jqwik\//, redirects: [...BACKPORTS, ...ANNOTATED_TYPES] },
  { name: 'Kotest', classes: /^io\/kotest\//, redirects: [...BACKPORTS, CLASS_GRAPH, STACK_WALKER] },
  { name: 'TestNG', classes: /^org\/(testng|junit\/support\/testng)\//, redirects: BACKPORTS },
  { name: 'Cucumber', classes: /^io\/cucumber\//, redirects: [...BACKPORTS, SCANNING, JAVA_PATTERNS] },
  { name: 'Spock', classes: /^(spock|org\/spockframework)\//, redirects: [...BYTE_BUDDY, ...BACKPORTS, JAVA_BEANS] },
  {
    name: 'Groovy',
    classes: /^(groovy|org\/(codehaus|apache)\/groovy)\//,
    onlyWith: ['Spock'],
    redirects: [...BACKPORTS, JAVA_BEANS, GROOVY_CALLS, { ...PROPERTIES, gives: 'a Java version that it knows' }],
  },
];

// artrunTest in a JVM module: the class path and the settings of its task `test`.

/** Holds no task and no project, so that the configuration cache can keep it. */
class ArtrunJvmModule {
    List<String> arguments = []
    Map folders
    Map settings
    FileCollection own
    FileCollection classPath
    FileCollection testFolders
    FileTree candidates
    List<String> jvmArguments
    /** These may name files that other tasks make, and so are asked only once those have run. */
    List<CommandLineArgumentProvider> providers

    static ArtrunJvmModule of(Project project, Test test) {
        new ArtrunJvmModule(
            folders: [folder: project.projectDir.path, buildFolder: project.layout.buildDirectory.get().asFile.path],
            settings: settingsOf(test),
            own: project.files(project.sourceSets.test.output),
            classPath: test.classpath,
            testFolders: test.testClassesDirs,
            candidates: test.candidateClassFiles,
            jvmArguments: (test.jvmArgs ?: []) +
                test.systemProperties.collect { name, value -> "-D$name=${value == null ? '' : value}" } +
                [test.minHeapSize ? '-Xms' : null, test.maxHeapSize ? '-Xmx' : null].findAll(),
            // JaCoCo's agent changes no verdict, and its jar is there only for the test task.
            providers: test.jvmArgumentProviders.findAll { !it.getClass().name.startsWith('org.gradle.testing.jacoco.') },
        )
    }

    Map describe() {
        def words = (jvmArguments + providers.collectMany { it.asArguments().toList() })*.toString()
        def test = settings + [
            testFolders: testFolders*.path,
            excludedClassFiles: classFilesIn(testFolders.asFileTree) - classFilesIn(candidates),
            jvmArguments: words.findAll { !isInherited(it) },
        ]
        [jvm: folders + [own: own*.path, classPath: classPath*.path, test: test, sources: [], buildFolders: []]]
    }

    static Map settingsOf(Test test) {
        def options = test.options
        def texts = { values -> values?.collect { it.toString() } ?: [] }
        def option = { name -> options.hasProperty(name) ? texts(options[name]) : [] }
        def retry = test.extensions.findByName('retry')
        // System.getenv() would make every variable an input of the configuration cache.
        def inherited = new ProcessBuilder().environment()
        def unapplied = [
            'doFirst or doLast': test.actions.any { isOfBuild(it) },
            failFast: test.failFast,
            ignoreFailures: test.ignoreFailures,
            forkEvery: test.forkEvery > 1,
            timeout: test.timeout.present,
            suiteXmlFiles: option('suiteXmlFiles'),
            listeners: option('listeners'),
        ]
        [
            framework: options.getClass().name.find(/JUnitPlatform|TestNG|JUnit/),
            isEnabled: test.enabled,
            workingFolder: test.workingDir.absolutePath,
            filters: texts(test.filter.includePatterns),
            excludeFilters: texts(test.filter.excludePatterns),
            tags: ['includeTags', 'includeCategories', 'includeGroups'].collectMany(option),
            excludeTags: ['excludeTags', 'excludeCategories', 'excludeGroups'].collectMany(option),
            engines: option('includeEngines'),
            excludeEngines: option('excludeEngines'),
            environment: test.environment.collect { name, value -> [name, value.toString()] }
                .findAll { name, value -> value != inherited.get(name) },
            assertions: test.enableAssertions,
            forksEachClass: test.forkEvery == 1,
            retries: retry?.hasProperty('maxRetries') ? retry.maxRetries.getOrElse(0) : 0,
            unapplied: unapplied.findAll { it.value }.collect { it.key },
        ]
    }

    static boolean isOfBuild(action) {
        def inner = action.hasProperty('closure') ? action.@closure : action.hasProperty('action') ? action.@action : action
        !(inner.getClass().name ==~ /org\.(gradle|jetbrains\.kotlin)\..*/)
    }

    /** `systemProperties System.properties` hands on facts about this machine that are not the device's. */
    static boolean isInherited(String word) {
        def (name, value) = word.split('=', 2) + ['']
        name ==~ /-D(java|jdk|sun|os|user|file|path|line|native|stdout|stderr|stdin|awt|ftp|socksNonProxyHosts|library|org\.gradle)\b.*/ &&
            value == System.getProperty(name.substring(2), '')
    }

    static Set<String> classFilesIn(FileTree tree) {
        def names = new TreeSet<String>()
        tree.visit { if (it.name.endsWith('.class')) names << it.relativePath.pathString }
        names
    }
}

def register = registerTest

addJvmTask = { Project project ->
    register(project, 'artrunTest', 'the tests').configure { task ->
        def test = { -> project.tasks.named('test', Test).get() }
        task.module.set(project.provider { ArtrunJvmModule.of(project, test()) })
        task.testClasses.from({ -> test().enabled ? test().candidateClassFiles.matching { include '**/*.class' } : [] })
        // Such as a task that makes the tests' data, but no other tests.
        def isTest = { (it instanceof TaskProvider ? it.get() : it instanceof CharSequence ? project.tasks.findByName("$it") : it) instanceof Test }
        task.dependsOn { [test().inputs.files, test().dependsOn.flatten().findAll { !isTest(it) }] }
    }
}

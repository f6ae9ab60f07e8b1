// Reads a Test task, for init.gradle and for the plugin. src/inputs/gradle/jvm.ts takes what describe() gives.
import java.util.jar.JarFile
import org.gradle.internal.jvm.Jvm

/** Holds no task and no project, so that the configuration cache can keep it. */
class ArtrunJvmModule {
    private static final String MACHINE_FACT =
        /(java|jdk|sun|os|file|path|line|native|stdout|stderr|stdin|awt|ftp|socksNonProxyHosts|library|org\.gradle|artrun)\b.*|user\.(dir|home|name)/

    Map facts
    FileCollection own
    FileCollection classPath
    Map retry
    /** The variables that the build has left as the task inherited them. */
    Map<String, String> inherited

    Map task
    boolean infersModulePath
    FileCollection testFolders
    FileTree candidates
    /** These may name files that other tasks make, and so are asked only once those have run. */
    List<CommandLineArgumentProvider> providers

    /** A build may set a variable to the value that it inherits. Only the identity of the string then tells. */
    static void markEnvironments(Project project) {
        project.tasks.withType(Test).configureEach { it.ext.artrunInherited = mark(it, it.environment) }
    }

    static ArtrunJvmModule ofSourceSet(Project project, SourceSet sourceSet) {
        new ArtrunJvmModule(facts: factsOf(project), own: project.files(sourceSet.output), classPath: sourceSet.runtimeClasspath)
    }

    /** Takes what is out of reach once tasks run. read() takes the rest. */
    static ArtrunJvmModule ofTask(Test test) {
        new ArtrunJvmModule(
            facts: factsOf(test.project),
            own: test.project.files(sourceSetsOf(test)*.output),
            inherited: stillInherited(test, test.ext.has('artrunInherited') ? test.ext.artrunInherited : [:]),
            retry: retryOf(test.extensions.findByName('retry') ?: test.extensions.findByName('develocity')?.testRetry),
        )
    }

    static Map factsOf(Project project) {
        [folder: project.projectDir.path, buildFolder: project.layout.buildDirectory.get().asFile.path]
    }

    static List<SourceSet> sourceSetsOf(Test test) {
        def folders = test.testClassesDirs?.files ?: []
        test.project.extensions.findByName('sourceSets')?.findAll { folders.intersect(it.output.classesDirs.files) }?.toList() ?: []
    }

    /** Not those of Gradle's own plugins and of Kover, which delete the last run's data or replace the executor. */
    static boolean isOfBuild(action) {
        def inner = action.hasProperty('closure') ? action.@closure : action.hasProperty('action') ? action.@action : action
        !(inner.getClass().name ==~ /(org\.gradle|com\.gradle|kotlinx\.kover)\..*/)
    }

    static List<Action> doFirstOf(Test test) {
        test.actions.toList().takeWhile { !it.getClass().name.endsWith('TaskAction') || it.hasProperty('closure') }.findAll { isOfBuild(it) }
    }

    /** Takes the task as far as the start of its JVM. False if the build would not get there. */
    boolean runDoFirst(Test test) {
        def actions = doFirstOf(test)
        if (!actions || test.candidateClassFiles.empty) return true
        test.outputs.fileProperties.findAll { it.outputType.name() == 'DIRECTORY' }*.propertyFiles*.files.flatten()*.mkdirs()
        def marks = mark(test, inherited)
        for (action in actions) {
            try {
                action.execute(test)
            } catch (StopActionException ignored) {
                // It ends only this action.
            } catch (StopExecutionException ignored) {
                return false
            }
        }
        inherited = stillInherited(test, marks)
        true
    }

    ArtrunJvmModule read(Test test, boolean wouldRun) {
        def options = test.options
        def texts = { values -> values?.collect { it.toString() } ?: [] }
        def option = { name -> options.hasProperty(name) ? texts(options[name]) : [] }
        def unapplied = [
            suiteXmlFiles: option('suiteXmlFiles') || options.hasProperty('suiteXmlWriter') && options.suiteXmlWriter,
            listeners: option('listeners'),
            configFailurePolicy: options.hasProperty('configFailurePolicy') && options.configFailurePolicy != 'skip',
            taskType: !(test.getClass().name ==~ /(org\.gradle|org\.jetbrains\.kotlin|com\.android)\..*/),
        ]
        classPath = test.classpath
        testFolders = test.testClassesDirs
        candidates = test.candidateClassFiles
        // JaCoCo's agent would overwrite the data of the build's own run.
        providers = test.jvmArgumentProviders.findAll { !it.getClass().name.startsWith('org.gradle.testing.jacoco.') }
        // Gradle has module paths from 6.4, and toolchains from 6.7.
        infersModulePath = test.hasProperty('modularity') && test.modularity.inferModulePath.get()
        def launcher = test.hasProperty('javaLauncher') ? test.javaLauncher.orNull : null
        task = [
            framework: options.getClass().name.find(/JUnitPlatform|TestNG|JUnit/),
            unapplied: unapplied.findAll { it.value }.collect { it.key } + retry.unapplied,
            rule: [
                filters: texts(test.filter.includePatterns),
                excludeFilters: texts(test.filter.excludePatterns),
                tags: ['includeTags', 'includeCategories', 'includeGroups'].collectMany(option),
                excludeTags: ['excludeTags', 'excludeCategories', 'excludeGroups'].collectMany(option),
                engines: option('includeEngines'),
                excludeEngines: option('excludeEngines'),
            ],
            settings: retry.subMap('retries', 'failsOnFlaky') + [
                isSkipped: !wouldRun || test.hasProperty('dryRun') && test.dryRun.getOrElse(false),
                workingFolder: test.workingDir.absolutePath,
                java: launcher?.executablePath?.asFile?.path ?: test.executable ?: Jvm.current().javaExecutable.path,
                jvmArguments: jvmArgumentsOf(test),
                environment: test.environment.findAll { name, value -> value != null && inherited.get(name) != value }
                    .collect { name, value -> [name, value.toString()] },
                forks: test.maxParallelForks,
                forksEachClass: test.forkEvery == 1,
            ],
        ]
        this
    }

    Map describe() {
        def module = facts + [own: own*.path, classPath: classPath*.path]
        if (task == null) return module
        def words = task.settings.jvmArguments + providers.collectMany { it.asArguments().toList() }*.toString()
        def start = !infersModulePath || !testFolders.any { isModule(it) } ? [jvmArguments: words] :
            [jvmArguments: words + '--add-modules=ALL-MODULE-PATH', modulePath: classPath.findAll { isModule(it) }*.path]
        def excluded = classFilesIn(testFolders.asFileTree) - classFilesIn(candidates)
        module + [test: task + [settings: task.settings + start, testFolders: testFolders*.path, excludedClassFiles: excluded]]
    }

    private static Map retryOf(retry) {
        if (!retry?.hasProperty('maxRetries') || !retry.maxRetries.getOrElse(0)) return [retries: 0, unapplied: []]
        def isSet = { part -> retry.hasProperty(part) && retry[part].properties.values().any { it instanceof Provider && it.orNull } }
        def failsOnFlaky = retry.failOnPassedAfterRetry.getOrElse(false)
        // Where one failure fails the task, a limit on their number decides nothing.
        def names = ['filter', 'classRetry'].findAll(isSet) + (retry.maxFailures.getOrElse(0) && !failsOnFlaky ? ['maxFailures'] : [])
        [retries: retry.maxRetries.get(), failsOnFlaky: failsOnFlaky, unapplied: names.collect { 'retry.' + it }]
    }

    private static List<String> jvmArgumentsOf(Test test) {
        def providers = test.jvmArgumentProviders.toList().collect()
        test.jvmArgumentProviders.clear()
        def words = test.allJvmArgs*.toString()
        test.jvmArgumentProviders.addAll(providers)
        // `systemProperties System.properties` hands on facts about this machine, and Gradle always adds a few.
        def copiesAll = test.systemProperties.containsKey('java.vm.name')
        words.findAll { word ->
            if (!word.startsWith('-D')) return true
            def (name, value) = word.substring(2).split('=', 2) + ['']
            def isFact = name == 'file.encoding' || name.startsWith('user.') && !value || copiesAll && name ==~ MACHINE_FACT
            !isFact || value != System.getProperty(name, '')
        }
    }

    private static Map<String, String> mark(Test test, Map variables) {
        def marks = variables.findAll { name, value -> test.environment[name] == value }
            .collectEntries { name, value -> [name, new String(value.toString())] }
        test.environment(marks)
        marks
    }

    private static Map<String, String> stillInherited(Test test, Map marks) {
        // System.getenv() would make every variable an input of the configuration cache.
        def shell = new ProcessBuilder().environment()
        def sameAs = { Map others -> test.environment.findAll { name, value -> value != null && value.is(others.get(name)) } }
        // `environment System.getenv()` says no more than inheriting does.
        sameAs(marks) + (sameAs(shell).size() > shell.size() / 2 ? sameAs(shell) : [:])
    }

    private static boolean isModule(File entry) {
        if (!entry.file || !entry.name.endsWith('.jar')) return new File(entry, 'module-info.class').file
        new JarFile(entry).withCloseable { jar ->
            jar.manifest?.mainAttributes?.getValue('Automatic-Module-Name') ||
                jar.entries().any { it.name ==~ /(META-INF\/versions\/\d+\/)?module-info\.class/ }
        }
    }

    private static Set<String> classFilesIn(FileTree tree) {
        def names = new TreeSet<String>()
        tree.visit { if (it.name.endsWith('.class')) names << it.relativePath.pathString }
        names
    }
}

jvm = ArtrunJvmModule

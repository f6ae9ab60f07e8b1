// Reads an Android module's variants, for init.gradle and for the plugin. src/inputs/gradle/android.ts takes what
// describe() gives.
import org.gradle.api.tasks.util.PatternSet

/** Holds no task and no project, so that the configuration cache can keep it. */
class ArtrunAndroidModule {
    static final Map<String, String> KINDS = [
        'com.android.application': 'app',
        'com.android.dynamic-feature': 'feature',
        'com.android.library': 'library',
        'com.android.kotlin.multiplatform.library': 'library',
        'com.android.test': 'test',
    ]
    private static final String ARGUMENT_PREFIX = 'android.testInstrumentationRunnerArguments.'
    /** The Android plugin makes these even for a module without tests. */
    private static final List<String> GENERATED =
        ['R', 'R$*', 'Manifest', 'Manifest$*', 'BuildConfig', 'BR', 'DataBinderMapperImpl*', 'DataBindingInfo', 'DataBindingTriggerClass']

    Map facts
    /** That of any tests, then those of the code. */
    List<FileCollection> apkFolders
    Map settings
    Provider<Map<String, String>> runnerArguments
    FileCollection utilityApks
    /** Null where the plugin does not tell. */
    FileCollection testClasses

    /** `use` gets each variant, with its device tests and its own APKs' folder, either of which may be null. */
    static void eachVariant(Project project, String kind, Closure use) {
        def components = project.extensions.findByName('androidComponents')
        if (!['finalizeDsl', 'onVariant'].any { components?.respondsTo(it) }) {
            throw new GradleException('artrun needs version 7 or later of the Android Gradle plugin')
        }
        def codeByVariant = project.ext.artrunApks = [:]
        def add = { variant ->
            def code = kind == 'library' ? null : kind == 'test' ? optional(variant, 'testedApks') : apksOf(variant)
            codeByVariant[variant.name] = code
            use(variant, kind == 'test' ? variant : optional(variant, 'androidTest'), code)
        } as Action
        if (components.respondsTo('selector')) components.onVariants(components.selector().all(), add)
        else components.onVariant(add)
    }

    /** Must be called from eachVariant(). What it returns can be called once all projects are configured. */
    static Closure<ArtrunAndroidModule> reader(Project project, variant, tests, code, TaskProvider task) {
        def testClasses = tests?.artifacts?.respondsTo('forScope') ? classesOf(project, tests, task) : null
        return { ->
            def folders = [tests == null ? null : apksOf(tests), code, *basesOf(project).collect { it.ext.artrunApks[variant.name] }]
            new ArtrunAndroidModule(
                facts: [folder: project.projectDir.path, buildFolder: project.layout.buildDirectory.get().asFile.path, variant: variant.name],
                apkFolders: folders.findAll { it != null }.collect { project.files(it) },
                settings: tests == null ? null : settingsOf(project),
                runnerArguments: tests == null ? null : runnerArgumentsOf(project, variant, tests),
                utilityApks: project.files(tests == null ? [] : project.configurations.matching { it.name == 'androidTestUtil' }.toList()),
                testClasses: testClasses,
            )
        }
    }

    Map describe() {
        facts + [
            apkFolders: apkFolders*.singleFile*.path,
            hasTests: testClasses == null || !testClasses.empty,
            deviceTests: settings == null ? null : settings + [
                runnerArguments: runnerArguments.get().collect { name, value -> [name.toString(), value.toString()] },
                utilityApks: utilityApks.files.findAll { it.name.endsWith('.apk') }*.path,
            ],
        ]
    }

    static optional(owner, String name) { owner?.hasProperty(name) ? owner[name] : null }

    /** What a multiplatform library has in place of `android.testOptions`. */
    static deviceCompilationOf(Project project) {
        optional(project.extensions.findByName('kotlin'), 'targets')?.findByName('android')?.compilations?.findByName('deviceTest')
    }

    private static Class typeNamed(component, String name) { component.getClass().classLoader.loadClass("com.android.build.api.$name") }

    private static Provider apksOf(component) { component.artifacts.get(typeNamed(component, 'artifact.SingleArtifact$APK').INSTANCE) }

    /** The app and the features that a dynamic feature cannot be installed without. */
    private static Collection<Project> basesOf(Project project) {
        if (!project.pluginManager.hasPlugin('com.android.dynamic-feature')) return []
        def declared = project.configurations.matching { it.name ==~ /api|implementation/ }.collectMany { it.dependencies.withType(ProjectDependency) }
        declared.collect { it.hasProperty('path') ? project.project(it.path) : it.dependencyProject }
            .findAll { other -> KINDS.any { id, kind -> kind in ['app', 'feature'] && other.pluginManager.hasPlugin(id) } }
            .collectMany { [it] + basesOf(it) }.unique()
    }

    private static FileCollection classesOf(Project project, tests, TaskProvider task) {
        def (jars, folders) = [project.objects.listProperty(RegularFile), project.objects.listProperty(Directory)]
        tests.artifacts.forScope(typeNamed(tests, 'variant.ScopedArtifacts$Scope').PROJECT).use(task)
            .toGet(typeNamed(tests, 'artifact.ScopedArtifact$CLASSES').INSTANCE, { jars }, { folders })
        def generated = GENERATED.collect { "**/${it}.class".toString() }
        project.files(folders).asFileTree.matching(new PatternSet().include('**/*.class').exclude(generated)) +
            project.files(jars).asFileTree.matching(new PatternSet().exclude('**/R.jar'))
    }

    private static Map settingsOf(Project project) {
        def android = project.extensions.findByName('android')
        def options = optional(android, 'testOptions') ?: deviceCompilationOf(project)
        [
            usesOrchestrator: optional(options, 'execution').toString().toLowerCase().contains('orchestrator'),
            animationsDisabled: optional(options, 'animationsDisabled') == true,
            installOptions: optional(optional(android ?: options, 'installation'), 'installOptions')?.collect { it.toString() } ?: [],
            additionalOutput: project.providers.gradleProperty('android.enableAdditionalTestOutput').orNull != 'false',
        ]
    }

    private static Provider<Map<String, String>> runnerArgumentsOf(Project project, variant, tests) {
        def arguments = project.objects.mapProperty(String, String)
        // Older versions of the plugin have them only in the old variant API.
        arguments.putAll(optional(tests, 'instrumentationRunnerArguments') ?:
            project.android[project.android.hasProperty('libraryVariants') ? 'libraryVariants' : 'applicationVariants']
                .find { it.name == variant.name }.mergedFlavor.testInstrumentationRunnerArguments)
        def properties = project.providers.respondsTo('gradlePropertiesPrefixedBy') ?
            project.providers.gradlePropertiesPrefixedBy(ARGUMENT_PREFIX).get() :
            project.properties.findAll { it.key.startsWith(ARGUMENT_PREFIX) }
        properties.each { name, value -> arguments.put(name - ARGUMENT_PREFIX, value as String) }
        arguments
    }
}

android = ArtrunAndroidModule

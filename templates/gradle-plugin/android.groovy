// artrunTest in an Android module: a task for each variant, with the APKs and arguments that connectedCheck would use.

/** Holds no task and no project, so that the configuration cache can keep it. */
class ArtrunAndroidModule {
    String variant
    /** That of the tests, then any of the app. */
    List<FileCollection> apkFolders
    Provider<Map<String, String>> runnerArguments
    List<String> unapplied
    String buildFolder

    List<String> getArguments() { ["--variant=$variant"] }

    Map describe() {
        [android: [
            variant: variant,
            variants: [variant],
            apkFolders: apkFolders*.singleFile*.path,
            runnerArguments: runnerArguments.get().collect { name, value -> [name.toString(), value.toString()] },
            unapplied: unapplied,
            sources: [],
            buildFolders: [buildFolder],
        ]]
    }
}

def ARGUMENT_PREFIX = 'android.testInstrumentationRunnerArguments.'
/** The Android plugin makes these even for a module without tests. */
def GENERATED = ['R', 'R$*', 'Manifest', 'Manifest$*', 'BuildConfig', 'BR', 'DataBinderMapperImpl*', 'DataBindingInfo', 'DataBindingTriggerClass']

def (register, registerAll) = [registerTest, registerOptions]
def optional = { owner, String name -> owner?.hasProperty(name) ? owner[name] : null }

def runnerArgumentsOf = { Project project, String kind, variant, tests ->
    def arguments = project.objects.mapProperty(String, String)
    // Older versions of the plugin have them only in the old variant API.
    arguments.putAll(optional(tests, 'instrumentationRunnerArguments') ?:
        project.android[kind == 'library' ? 'libraryVariants' : 'applicationVariants']
            .find { it.name == variant.name }.mergedFlavor.testInstrumentationRunnerArguments)
    project.providers.gradlePropertiesPrefixedBy(ARGUMENT_PREFIX).get().each { name, value -> arguments.put(name - ARGUMENT_PREFIX, value) }
    arguments
}

def unappliedIn = { Project project ->
    def options = optional(project.extensions.findByName('android'), 'testOptions')
    [
        'testOptions.execution': optional(options, 'execution')?.toString()?.toLowerCase()?.contains('orchestrator'),
        'testOptions.animationsDisabled': optional(options, 'animationsDisabled'),
        androidTestUtil: project.configurations.findByName('androidTestUtil')?.allDependencies,
    ].findAll { it.value }.collect { it.key }
}

def addVariant = { Project project, String kind, TaskProvider all, variant ->
    def tests = kind == 'test' ? variant : optional(variant, 'androidTest')
    if (kind != 'test' && !variant.hasProperty('androidTest') || tests != null && !tests.artifacts.respondsTo('forScope')) {
        // To find no tests would pass, and to throw here would stop every other task too.
        all.configure { it.doFirst { throw new GradleException('artrunTest does not know this version of the Android Gradle plugin') } }
        return
    }
    if (tests == null) return
    def typeNamed = { String name -> variant.getClass().classLoader.loadClass("com.android.build.api.$name") }
    def apk = typeNamed('artifact.SingleArtifact$APK').INSTANCE
    def code = kind == 'app' ? variant.artifacts.get(apk) : kind == 'test' ? optional(variant, 'testedApks') : null
    def apkFolders = [tests.artifacts.get(apk), code].findAll { it != null }.collect { project.files(it) }

    def task = register(project, "artrunTest${variant.name.capitalize()}", "the device tests of $variant.name")
    def (jars, folders) = [project.objects.listProperty(RegularFile), project.objects.listProperty(Directory)]
    tests.artifacts.forScope(typeNamed('variant.ScopedArtifacts$Scope').PROJECT).use(task)
        .toGet(typeNamed('artifact.ScopedArtifact$CLASSES').INSTANCE, { jars }, { folders })
    task.configure {
        ['tests', 'serials', 'argumentLines'].each { name -> it[name].convention(all.get()[name]) }
        it.dependsOn(apkFolders)
        it.testClasses.from(
            project.files(folders).asFileTree.matching { include '**/*.class'; exclude GENERATED.collect { "**/${it}.class" } },
            project.files(jars).asFileTree.matching { exclude '**/R.jar' },
        )
        it.module.set(project.provider {
            new ArtrunAndroidModule(
                variant: variant.name,
                apkFolders: apkFolders,
                runnerArguments: runnerArgumentsOf(project, kind, variant, tests),
                unapplied: unappliedIn(project),
                buildFolder: project.layout.buildDirectory.get().asFile.path,
            )
        })
    }
    all.configure { it.dependsOn(task) }
}

addAndroidTasks = { Project project, String kind ->
    def all = registerAll(project)
    def components = project.extensions.getByName('androidComponents')
    def add = { variant -> addVariant(project, kind, all, variant) } as Action
    if (components.respondsTo('selector')) components.onVariants(components.selector().all(), add)
    else components.onVariant(add)
}

package dev.artrun.maven;

import static dev.artrun.maven.Reflection.call;
import static dev.artrun.maven.Reflection.get;

import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.execution.MojoExecutionEvent;
import org.apache.maven.model.Dependency;
import org.apache.maven.project.MavenProject;

/** One execution of Surefire, 2.12 or later. Its own methods work out the class path, the properties and the JVM. */
final class Surefire {
  private final MojoExecutionEvent event;
  private final Object mojo;
  private final MavenProject project;

  Surefire(MojoExecutionEvent event) {
    this.event = event;
    this.mojo = event.getMojo();
    this.project = event.getProject();
  }

  Json describe() throws ReflectiveOperationException {
    call(mojo, "setupStuff");
    Object classPath = call(mojo, "generateTestClasspath");
    List<?> entries = (List<?>) call(Reflection.has(classPath, "toClasspath") ? call(classPath, "toClasspath") : classPath, "getClassPath");
    Object jvm = call(mojo, "getEffectiveJvm");
    File java = new File(String.valueOf(jvm instanceof String ? jvm : call(jvm, "getJvmExecutable")));
    List<String> artifacts = new ArrayList<>();
    for (Artifact artifact : project.getArtifacts()) artifacts.add(artifact.getArtifactId());
    List<String> plugins = new ArrayList<>();
    for (Dependency it : event.getExecution().getPlugin().getDependencies()) {
      plugins.add(it.getGroupId() + ":" + it.getArtifactId() + ":" + it.getVersion());
    }
    return new Json()
        .with("version", event.getExecution().getVersion())
        .with("parameters", Reflection.changedParameters(event))
        .with("testFolder", get(mojo, "testClassesDirectory"))
        .with("classPath", entries)
        .with("scanned", scannedDependencies())
        .with("properties", call(mojo, "setupProperties"))
        .with("argLine", argLine())
        .with("java", java)
        .with("module", namedModule(entries, java.getAbsoluteFile().getParentFile().getParent()))
        .with("artifacts", artifacts)
        .with("pluginDependencies", plugins);
  }

  /** `@{name}` is a property that a plugin may set late, as JaCoCo's does. */
  private String argLine() throws ReflectiveOperationException {
    String line = (String) get(mojo, "argLine");
    Properties late = project.getModel().getProperties();
    for (String name : late.stringPropertyNames()) line = line == null ? null : line.replace("@{" + name + "}", late.getProperty(name));
    return line;
  }

  private List<Object> scannedDependencies() throws ReflectiveOperationException {
    List<Object> files = new ArrayList<>();
    String[] patterns = (String[]) get(mojo, "dependenciesToScan");
    if (patterns == null || patterns.length == 0) return files;
    Class<?> scanner = type("org.apache.maven.plugin.surefire.util.DependencyScanner");
    for (Object found : (List<?>) call(scanner, "filter", new ArrayList<>(project.getArtifacts()), Arrays.asList(patterns))) {
      files.add(found instanceof Artifact ? ((Artifact) found).getFile() : found);
    }
    return files;
  }

  /** Null if the tests run on the class path. */
  private Json namedModule(List<?> entries, String jdk) throws ReflectiveOperationException {
    Object locations = get(mojo, "locationManager");
    if (locations == null || Boolean.FALSE.equals(get(mojo, "useModulePath")) || !(Boolean) call(mojo, "isForking")) return null;
    if (new File((File) get(mojo, "testClassesDirectory"), "module-info.class").isFile()) return new Json().with("path", entries);
    File descriptor = new File((File) get(mojo, "classesDirectory"), "module-info.class");
    if (!descriptor.isFile()) return null;
    Class<?> requests = type("org.codehaus.plexus.languages.java.jpms.ResolvePathsRequest");
    Object request = Reflection.has(requests, "ofStrings")
        ? call(requests, "ofStrings", entries)
        : call(requests, "withStrings", entries);
    call(request, "setMainModuleDescriptor", descriptor.getPath());
    call(request, "setJdkHome", jdk);
    for (String choice : new String[] {"setIncludeAllProviders", "setIncludeStatic"}) {
      if (Reflection.has(request, choice)) call(request, choice, true);
    }
    Object result = call(locations, "resolvePaths", request);
    Set<String> packages = new TreeSet<>();
    for (Object name : (List<?>) call(call(mojo, "scanForTestClasses"), "getClasses")) {
      packages.add(name.toString().replaceFirst("\\.[^.]*$", ""));
    }
    return new Json()
        .with("path", ((Map<?, ?>) call(result, "getModulepathElements")).keySet())
        .with("patched", call(call(result, "getMainModuleDescriptor"), "name"))
        .with("packages", packages);
  }

  private Class<?> type(String name) throws ClassNotFoundException {
    return mojo.getClass().getClassLoader().loadClass(name);
  }
}

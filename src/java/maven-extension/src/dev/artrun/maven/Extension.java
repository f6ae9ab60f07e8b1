package dev.artrun.maven;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.inject.Named;
import javax.inject.Singleton;
import org.apache.maven.AbstractMavenLifecycleParticipant;
import org.apache.maven.MavenExecutionException;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.execution.MojoExecutionEvent;
import org.apache.maven.execution.MojoExecutionListener;
import org.apache.maven.model.Resource;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.FileUtils;

/**
 * Tells artrun what a build has and does, as src/inputs/maven/answer.ts describes, and keeps Surefire from running. The
 * question comes in variables, since Surefire hands every -D on to the tests.
 */
@Named("artrun")
@Singleton
public final class Extension extends AbstractMavenLifecycleParticipant implements MojoExecutionListener {
  private final Map<MavenProject, List<Json>> goals = new ConcurrentHashMap<>();
  private List<MavenProject> reactor;
  private Set<MavenProject> chosen;

  @Override
  public void afterProjectsRead(MavenSession session) throws MavenExecutionException {
    reactor = new ArrayList<>(session.getProjects());
    chosen = Selection.of(session, System.getenv("ARTRUN_MODULES"));
    session.setProjects(Selection.withUpstream(session, chosen));
    if (System.getenv("ARTRUN_REBUILD") != null) session.getProjects().forEach(Extension::deleteClasses);
  }

  /** Not `clean`, which would take the user's reports along. */
  private static void deleteClasses(MavenProject project) {
    for (String folder : new String[] {project.getBuild().getOutputDirectory(), project.getBuild().getTestOutputDirectory()}) {
      try {
        if (folder.startsWith(project.getBuild().getDirectory() + File.separator)) FileUtils.deleteDirectory(folder);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  @Override
  public void beforeMojoExecution(MojoExecutionEvent event) throws MojoExecutionException {
    MojoExecution execution = event.getExecution();
    MavenProject project = event.getProject();
    String name = execution.getMojoDescriptor().getFullGoalName();
    Json goal = new Json().with("name", name).with("id", execution.getExecutionId()).with("phase", execution.getLifecyclePhase());
    goals.computeIfAbsent(project, key -> new ArrayList<>()).add(goal);
    try {
      if (name.equals("surefire:test") || name.equals("failsafe:integration-test")) {
        if (chosen.contains(project)) goal.with("surefire", new Surefire(event).describe());
        Reflection.field(event.getMojo(), "skipTests").set(event.getMojo(), true);
      } else if (name.startsWith("compiler:")) {
        boolean isTest = name.equals("compiler:testCompile");
        if (chosen.contains(project)) announce(project, isTest);
        goal.with("javac", new Json()
            .with("parameters", Reflection.changedParameters(event))
            .with("sourceFolders", new ArrayList<>(isTest ? project.getTestCompileSourceRoots() : project.getCompileSourceRoots()))
            .with("classPath", isTest ? project.getTestClasspathElements() : project.getCompileClasspathElements())
            .with("encoding", Reflection.get(event.getMojo(), "encoding")));
      }
    } catch (Exception e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      throw new MojoExecutionException("artrun cannot read the settings of " + execution.getPlugin().getId() + ": " + cause, e);
    }
  }

  /** For src/inputs/head-start.ts. Maven has resolved every scope by now, and shows a mojo only its own. */
  private static void announce(MavenProject project, boolean hasMainClasses) throws IOException, ReflectiveOperationException {
    List<String> paths = new ArrayList<>();
    if (hasMainClasses && new File(project.getBuild().getOutputDirectory()).isDirectory()) paths.add(project.getBuild().getOutputDirectory());
    Object resolved = Reflection.get(project, "resolvedArtifacts");
    for (Object each : resolved instanceof Set ? (Set<?>) resolved : project.getArtifacts()) {
      Artifact artifact = (Artifact) each;
      if (artifact.getFile() != null && artifact.getArtifactHandler().isAddedToClasspath()) paths.add(artifact.getFile().getPath());
    }
    Path draft = Files.createTempFile(Paths.get(System.getenv("ARTRUN_ANSWER")).getParent(), "ahead-", "");
    Files.write(draft, String.join("\n", paths).getBytes(StandardCharsets.UTF_8));
    Files.move(draft, Paths.get(draft + ".txt"));
  }

  @Override
  public void afterMojoExecutionSuccess(MojoExecutionEvent event) {}

  @Override
  public void afterExecutionFailure(MojoExecutionEvent event) {}

  @Override
  public void afterSessionEnd(MavenSession session) throws MavenExecutionException {
    if (chosen == null) return;
    List<Json> projects = new ArrayList<>();
    for (MavenProject project : reactor) projects.add(describe(project));
    try {
      Files.write(Paths.get(System.getenv("ARTRUN_ANSWER")), Json.of(projects).getBytes(StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw new MavenExecutionException("cannot write artrun's answer", e);
    }
  }

  private Json describe(MavenProject project) {
    List<String> sources = new ArrayList<>(project.getCompileSourceRoots());
    for (Resource resource : project.getResources()) sources.add(resource.getDirectory());
    for (Resource resource : project.getTestResources()) sources.add(resource.getDirectory());
    return new Json()
        .with("folder", project.getBasedir())
        .with("pom", project.getFile())
        .with("isChosen", chosen.contains(project))
        .with("buildFolder", project.getBuild().getDirectory())
        .with("classes", project.getBuild().getOutputDirectory())
        .with("testClasses", project.getBuild().getTestOutputDirectory())
        .with("sources", sources)
        .with("testSources", project.getTestCompileSourceRoots())
        .with("libraries", project.getProperties().getProperty("artrun.classPath"))
        .with("goals", goals.getOrDefault(project, new ArrayList<>()));
  }
}

package dev.artrun.maven;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.maven.MavenExecutionException;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.project.MavenProject;

/** `-pl` with `-am`, which Maven cannot be given: it would not say which modules were chosen, and which only needed. */
final class Selection {
  private Selection() {}

  /** Each line is a selector of `-pl`, and takes in the modules below the one that it names. */
  static Set<MavenProject> of(MavenSession session, String lines) throws MavenExecutionException {
    Set<MavenProject> included = new HashSet<>();
    Set<MavenProject> excluded = new HashSet<>();
    Path top = new File(session.getRequest().getBaseDirectory()).toPath();
    for (String line : lines.split("\n")) {
      boolean excludes = line.startsWith("!") || line.startsWith("-");
      String selector = excludes || line.startsWith("+") ? line.substring(1) : line;
      MavenProject project = session.getProjects().stream().filter(it -> matches(it, selector, top)).findFirst().orElse(null);
      if (project == null) throw new MavenExecutionException("the build has no module " + selector, (File) null);
      (excludes ? excluded : included).add(project);
      if (project.getCollectedProjects() != null) (excludes ? excluded : included).addAll(project.getCollectedProjects());
    }
    if (included.isEmpty()) included.addAll(session.getProjects());
    included.removeAll(excluded);
    included.retainAll(session.getProjects());
    return included;
  }

  private static boolean matches(MavenProject project, String selector, Path top) {
    String id = ":" + project.getArtifactId();
    if (selector.equals(id) || selector.equals(project.getGroupId() + id)) return true;
    if (selector.contains(":") && !new File(selector).isAbsolute()) return false;
    Path path = top.resolve(selector).normalize();
    Path pom = project.getFile().toPath().normalize();
    return path.equals(pom) || path.equals(pom.getParent());
  }

  static List<MavenProject> withUpstream(MavenSession session, Set<MavenProject> chosen) {
    Set<MavenProject> needed = new HashSet<>(chosen);
    if (chosen.size() < session.getProjects().size()) {
      for (MavenProject project : chosen) needed.addAll(session.getProjectDependencyGraph().getUpstreamProjects(project, true));
    }
    List<MavenProject> ordered = new ArrayList<>(session.getProjects());
    ordered.retainAll(needed);
    return ordered;
  }
}

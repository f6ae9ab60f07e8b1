package dev.artrun.runner.platform;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;

/** The PostDiscoveryFilter of a plan. It divides each engine's tree among the jobs, and asks each what has to run. */
final class PlanDivider extends Reflection.Implementation {
  boolean isTrial;
  boolean wasAsked;
  private final List<PlanPart> parts;
  /** By a root's name. A class with tests of both frameworks has a job for each. */
  private final Map<String, PlanPart> ofPlatform = new HashMap<>();
  private final Map<String, PlanPart> ofJUnit4 = new HashMap<>();
  private final Map<String, PlanPart> byTopId = new HashMap<>();
  private final Map<TestDescriptor, Boolean> isKept = new IdentityHashMap<>();

  PlanDivider(List<PlanPart> parts) {
    this.parts = parts;
    for (PlanPart part : parts) {
      for (String root : part.job.list("roots")) (part.isJUnit4() ? ofJUnit4 : ofPlatform).put(root, part);
    }
  }

  PlanPart ownerOf(String topId) {
    return byTopId.get(topId);
  }

  /** Null unless the node names the class of a job. */
  PlanPart ownerOf(Node node) {
    return find(node, node.isOf(VintageNames.ENGINE) ? ofJUnit4 : ofPlatform);
  }

  private static PlanPart find(Node node, Map<String, PlanPart> byRoot) {
    String name = node.classOr(node.lastSegment());
    while (!byRoot.containsKey(name) && name.contains("$")) name = name.substring(0, name.lastIndexOf('$'));
    return byRoot.get(name);
  }

  @Override
  Object onCall(String method, Object[] arguments) {
    wasAsked = true;
    if (isTrial) throw new IllegalStateException("the search is over");
    TestDescriptor node = (TestDescriptor) arguments[0];
    if (!isKept.containsKey(node)) divideTreeOf(node);
    return FilterResult.includedIf(!Boolean.FALSE.equals(isKept.get(node)));
  }

  /** A replay depends on what follows, so the whole tree is judged at the first question. */
  private void divideTreeOf(TestDescriptor node) {
    TestDescriptor engine = node;
    for (Object parent; (parent = Reflection.optional(engine, "getParent")) != null; ) engine = (TestDescriptor) parent;
    keepAll(engine);
    Map<PlanPart, List<TestDescriptor>> topsByPart = new LinkedHashMap<>();
    for (TestDescriptor top : new ArrayList<>(engine.getChildren())) {
      PlanPart owner = soleOwnerOf(top);
      if (owner == null) {
        top.removeFromHierarchy();
        continue;
      }
      byTopId.put(top.getUniqueId().toString(), owner);
      if (!topsByPart.containsKey(owner)) topsByPart.put(owner, new ArrayList<TestDescriptor>());
      topsByPart.get(owner).add(top);
    }
    for (Map.Entry<PlanPart, List<TestDescriptor>> each : topsByPart.entrySet()) {
      for (TestDescriptor dropped : each.getKey().filter.judge(each.getValue())) isKept.put(dropped, false);
    }
  }

  private void keepAll(TestDescriptor node) {
    isKept.put(node, true);
    for (TestDescriptor child : node.getChildren()) keepAll(child);
  }

  /** Null if it is the other framework's half of a class, whose job is not in this plan. */
  private PlanPart soleOwnerOf(TestDescriptor top) {
    Node node = new Node(top);
    boolean isVintage = node.isOf(VintageNames.ENGINE);
    Set<PlanPart> owners = Collections.newSetFromMap(new IdentityHashMap<PlanPart, Boolean>());
    if (!isVintage && !node.isOf(JupiterCases.ENGINE)) collectOwners(top, owners);
    else if (ownerOf(node) != null) owners.add(ownerOf(node));
    if (owners.isEmpty() && find(node, isVintage ? ofPlatform : ofJUnit4) != null) return null;
    if (owners.isEmpty()) for (PlanPart part : parts) if (part.job.has("opaque") && part.mayUse(node.id)) owners.add(part);
    // The host then tries smaller plans.
    if (owners.size() > 1) throw new IllegalStateException(node.id + " belongs to no one class");
    return owners.isEmpty() ? parts.get(0) : owners.iterator().next();
  }

  private void collectOwners(TestDescriptor node, Set<PlanPart> owners) {
    PlanPart owner = ownerOf(new Node(node));
    if (owner != null) owners.add(owner);
    for (TestDescriptor child : node.getChildren()) collectOwners(child, owners);
  }
}

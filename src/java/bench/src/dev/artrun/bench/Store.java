package dev.artrun.bench;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.runner.ActionPlan;

/** Takes JMH's objects from one VM to the next, serialised as JMH itself sends them to and from its forks. */
final class Store {
  private final File folder;

  Store(File folder) {
    this.folder = folder;
  }

  void savePlan(int number, ActionPlan plan) throws IOException {
    write("plan-" + number, plan);
  }

  ActionPlan plan(int number) throws IOException, ClassNotFoundException {
    return (ActionPlan) read("plan-" + number);
  }

  void saveResult(int number, int fork, BenchmarkResult result) throws IOException {
    write("result-" + number + "-" + fork, result);
  }

  /** Removes it, so that it cannot pass for the same fork's result in another of ART's modes. */
  BenchmarkResult takeResult(int number, int fork) throws IOException, ClassNotFoundException {
    String name = "result-" + number + "-" + fork;
    BenchmarkResult result = (BenchmarkResult) read(name);
    new File(folder, name).delete();
    return result;
  }

  private void write(String name, Object value) throws IOException {
    try (ObjectOutputStream output =
        new ObjectOutputStream(new BufferedOutputStream(new FileOutputStream(new File(folder, name))))) {
      output.writeObject(value);
    }
  }

  private Object read(String name) throws IOException, ClassNotFoundException {
    try (ObjectInputStream input =
        new ObjectInputStream(new BufferedInputStream(new FileInputStream(new File(folder, name))))) {
      return input.readObject();
    }
  }
}

package dev.artrun.probe;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

/** Copies a line of its input to both outputs, and exits with the status in its argument. */
public final class Echo {
  public static void main(String[] arguments) throws IOException {
    String line = new BufferedReader(new InputStreamReader(System.in, "UTF-8")).readLine();
    System.out.println("out " + line);
    System.err.println("err " + line);
    System.exit(Integer.parseInt(arguments[0]));
  }
}

package workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.PriorityQueue;

/** Compresses a text and expands it again: bytes, bits and a priority queue. */
final class Huffman {
  private static final class Node {
    final int weight;
    /** The least symbol below this node. It breaks ties, which each class library might break in its own way. */
    final int symbol;
    final Node zero;
    final Node one;

    Node(int weight, int symbol, Node zero, Node one) {
      this.weight = weight;
      this.symbol = symbol;
      this.zero = zero;
      this.one = one;
    }
  }

  private Huffman() {}

  static void roundTrip(StringBuilder out, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    Node root = tree(bytes);
    String[] codes = new String[256];
    assignCodes(root, "", codes);

    BitSet bits = new BitSet();
    int length = 0;
    for (byte symbol : bytes) {
      for (char bit : codes[symbol & 0xff].toCharArray()) bits.set(length++, bit == '1');
    }
    out.append(bytes.length).append(" bytes in ").append(length).append(" bits, hash ");
    out.append(Integer.toHexString(Arrays.hashCode(bits.toByteArray()))).append('\n');
    out.append("expands to the same text: ").append(expand(root, bits, bytes.length).equals(text)).append('\n');
  }

  private static Node tree(byte[] bytes) {
    int[] counts = new int[256];
    for (byte symbol : bytes) counts[symbol & 0xff]++;
    PriorityQueue<Node> queue =
        new PriorityQueue<>(Comparator.<Node>comparingInt(node -> node.weight).thenComparingInt(node -> node.symbol));
    for (int symbol = 0; symbol < counts.length; symbol++) {
      if (counts[symbol] > 0) queue.add(new Node(counts[symbol], symbol, null, null));
    }
    while (queue.size() > 1) {
      Node zero = queue.remove();
      Node one = queue.remove();
      queue.add(new Node(zero.weight + one.weight, Math.min(zero.symbol, one.symbol), zero, one));
    }
    return queue.remove();
  }

  private static void assignCodes(Node node, String prefix, String[] codes) {
    if (node.zero == null) {
      codes[node.symbol] = prefix;
    } else {
      assignCodes(node.zero, prefix + '0', codes);
      assignCodes(node.one, prefix + '1', codes);
    }
  }

  private static String expand(Node root, BitSet bits, int size) {
    byte[] bytes = new byte[size];
    int position = 0;
    for (int i = 0; i < size; i++) {
      Node node = root;
      while (node.zero != null) node = bits.get(position++) ? node.one : node.zero;
      bytes[i] = (byte) node.symbol;
    }
    return new String(bytes, UTF_8);
  }
}

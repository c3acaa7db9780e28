import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.Base64;
import java.util.stream.Collectors;

/**
 * How brokers.py talks to a JVM, which is too slow to start for each request. A command is a line of words separated
 * by tabs. Its answer is any number of rows of Base64 fields ("-" for null), and then "." or "!" and an error.
 */
final class Commands {
  interface Handler {
    void run(String[] words) throws Exception;
  }

  private static final PrintStream ANSWERS =
      new PrintStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)), false, UTF_8);

  /** Halts the JVM when its input ends, so that no server outlives the tests. */
  static void serve(Handler handler) throws Exception {
    System.setOut(System.err);
    var input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line; (line = input.readLine()) != null; ) {
      try {
        handler.run(line.split("\t", -1));
        ANSWERS.println(".");
      } catch (Throwable error) {
        error.printStackTrace();
        ANSWERS.println("!" + error.toString().replace('\n', ' '));
      }
      ANSWERS.flush();
    }
    Runtime.getRuntime().halt(0);
  }

  static void row(Object... fields) {
    ANSWERS.println(Arrays.stream(fields).map(Commands::encode).collect(Collectors.joining("\t")));
  }

  private static String encode(Object field) {
    if (field == null) return "-";
    return Base64.getEncoder().encodeToString(field instanceof byte[] bytes ? bytes : field.toString().getBytes(UTF_8));
  }
}

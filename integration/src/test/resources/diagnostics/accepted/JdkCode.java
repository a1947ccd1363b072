import dev.weft.*;
import java.util.*;
import java.util.stream.*;

/** A generator cannot yield from under a plain frame, so these calls run only if they really suspend. */
public class JdkCode {
    @Suspends static int echo(Generator.Out<Object> out, int n) {
        out.yield(n);
        return n;
    }

    public static void main(String[] args) {
        List<Object> all = Generator.of(out -> {
            List.of("a", "b").forEach(out::yield);
            new HashMap<Integer, Integer>().computeIfAbsent(1, key -> echo(out, key));
            Optional.of(2).map(n -> echo(out, n)).ifPresent(out::yield);
            out.yield(Stream.of(3, 4).flatMapToInt(n -> IntStream.range(n, 5).map(k -> echo(out, k))).unordered().sum());
        }).stream().toList();
        System.out.println(all.toString().equals("[a, b, 1, 2, 2, 3, 4, 4, 11]") ? "ok" : all);
    }
}

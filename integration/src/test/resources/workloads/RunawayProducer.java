import dev.weft.*;
import dev.weft.sync.*;
import java.time.Duration;
import java.util.concurrent.*;

/**
 * A producer fills the heap through a channel that other tasks hold too, so no memory comes back until all have been
 * cancelled. The first time, nothing in the JVM has failed or been cancelled before.
 */
public class RunawayProducer {
    static void run(Executor dispatcher) {
        try {
            Weft.run(dispatcher, scope -> {
                Channel<Object> backlog = Channel.unbounded();
                Latch never = new Latch(1);
                for (int i = 0; i < 300; i++) {
                    scope.launch(() -> {
                        never.await();
                        backlog.receive();
                    });
                }
                scope.launch(() -> {
                    while (true) {
                        Weft.sleep(Duration.ofMillis(1));
                        backlog.receive();
                    }
                });
                scope.launch(() -> {
                    while (true) backlog.send(new byte[200]);
                });
            });
        } catch (OutOfMemoryError expected) {
            System.out.println(Weft.call(dispatcher, () -> "ran out of memory, and recovered"));
        }
    }

    public static void main(String[] args) {
        try (var single = Dispatchers.single("one")) {
            run(switch (args[0]) {
                case "cpu" -> Dispatchers.cpu();
                case "io" -> Dispatchers.io();
                case "limited" -> Dispatchers.limited(Dispatchers.cpu(), 2);
                default -> single;
            });
        }
    }
}

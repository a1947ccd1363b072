import dev.weft.*;
import dev.weft.sync.*;
import java.time.Duration;
import java.util.*;

/** An application that uses a little of everything, also on the thread that its container calls it on. */
public class Deployed implements Runnable {
    static final CoroutineLocal<Object> REQUEST = CoroutineLocal.create();

    @Blocking
    @Override
    public void run() {
        Generator<Object> generator = Generator.of(out -> out.yield(this));
        for (Object each : generator) each.hashCode();
        Weft.timeout(Duration.ofDays(1), () -> Weft.sleep(Duration.ofMillis(1)));
        Weft.run(scope -> REQUEST.with(this, () -> {
            scope.launch(() -> Weft.blocking(() -> {}));
            scope.launch(Dispatchers.limited(Dispatchers.io(), 1), () -> Weft.yieldNow());
            scope.launch(() -> new Mutex().withLock(() -> Weft.yieldIfDue()));
            Source.from(List.of(1, 2, 3)).map(n -> n + 1).toList();
        }));
        try (var single = Dispatchers.single("weft-of-the-application")) {
            Weft.future(single, () -> this).join();
        }
    }
}

import dev.weft.*;
import java.util.Iterator;

class ImpliedCalls {
    interface Door extends AutoCloseable {
        @Suspends void close(); // error: overrides the plain method AutoCloseable.close, whose callers cannot suspend. Implement SuspendingCloseable in place of AutoCloseable
    }

    interface Pages extends Iterable<String> {
        @Suspends Iterator<String> iterator(); // error: overrides the plain method Iterable.iterator
    }

    <D extends Door> void plain(Door door, D bounded, Pages pages) {
        try (Door opened = door) {} // error: Door.close, which this try calls, suspends, but plain is a plain method
        try (bounded) {} // error: Door.close, which this try calls, suspends
        for (String page : pages) {} // error: Pages.iterator, which this loop calls, suspends, but plain is a plain method
    }
}

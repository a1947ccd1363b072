package dev.weft.internal.local;

import dev.weft.ThreadContext;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** The providers of {@link ThreadContext}. Each is a mirroring coroutine-local that every task has bound. */
public final class ProvidedContexts {
    // Not set by an initialiser, since a class whose initialiser has failed can never be used again, nor say why.
    private static volatile @Nullable List<LocalKey<?>> keys;

    private ProvidedContexts() {}

    /** Adds the current thread's state to the bindings of a task that plain code is starting. */
    public static @Nullable Bindings captureInto(@Nullable Bindings bindings) {
        List<LocalKey<?>> all = keys();
        Bindings result = bindings;
        for (int i = 0; i < all.size(); i++) {
            result = capture(result, all.get(i));
        }
        return result;
    }

    /** Whether the bindings have an entry for every provider, as those of a task do. */
    public static boolean areIn(@Nullable Bindings bindings) {
        List<LocalKey<?>> all = keys();
        return all.isEmpty() || Bindings.find(bindings, all.get(0)) != null;
    }

    @SuppressWarnings("NullAway")
    private static <T> Bindings capture(@Nullable Bindings bindings, LocalKey<T> key) {
        return Bindings.bind(bindings, key, key.mirrored.capture());
    }

    private static List<LocalKey<?>> keys() {
        List<LocalKey<?>> loaded = keys;
        return loaded != null ? loaded : load();
    }

    private static synchronized List<LocalKey<?>> load() {
        List<LocalKey<?>> loaded = keys;
        if (loaded == null) {
            loaded = new ArrayList<>();
            for (ThreadContext<?> provider :
                    ServiceLoader.load(ThreadContext.class, ThreadContext.class.getClassLoader())) {
                loaded.add(new LocalKey<>(provider));
            }
            keys = loaded;
        }
        return loaded;
    }
}

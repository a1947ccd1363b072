package dev.weft.internal.env;

import org.jspecify.annotations.Nullable;

/** One of Weft's own threads. It never keeps the JVM alive, and plain code may not wait on it. */
public class DispatcherThread extends Thread {
    public DispatcherThread(String name, @Nullable Runnable loop) {
        super(null, loop, name, 0, false);
        setDaemon(true);
        // It outlives whichever thread happened to start it, so it must not take after that one.
        setPriority(NORM_PRIORITY);
        setContextClassLoader(DispatcherThread.class.getClassLoader());
    }
}

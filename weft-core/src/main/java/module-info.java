/** Generators, coroutines, tasks and channels. Code that suspends must be compiled with {@code weft-compiler}. */
@SuppressWarnings("module") // The modules that internal packages are exported to are compiled later.
module dev.weft {
    requires static java.management;
    requires static jdk.jfr;
    requires static org.jspecify;

    exports dev.weft;
    exports dev.weft.control;
    exports dev.weft.runtime;
    exports dev.weft.runtime.failure;
    exports dev.weft.runtime.generator;
    exports dev.weft.runtime.jdk;
    exports dev.weft.runtime.port;
    exports dev.weft.runtime.resource;
    exports dev.weft.runtime.stream;
    exports dev.weft.runtime.thread;
    exports dev.weft.sync;
    exports dev.weft.internal.env to
            dev.weft.durable,
            dev.weft.net,
            dev.weft.test;
    exports dev.weft.internal.generator to
            dev.weft.durable;
    exports dev.weft.internal.pool to
            dev.weft.spring,
            dev.weft.test;
    exports dev.weft.internal.reflect to
            dev.weft.durable,
            dev.weft.spring;
    exports dev.weft.internal.simulation to
            dev.weft.test;
    exports dev.weft.internal.util to
            dev.weft.test;

    uses dev.weft.ThreadContext;
}

/** Generators, coroutines, tasks and channels. Code that suspends must be compiled with {@code weft-compiler}. */
@SuppressWarnings("module") // The friends of dev.weft.internal are compiled later.
module dev.weft {
    requires static java.management;
    requires static jdk.jfr;
    requires static org.jspecify;

    exports dev.weft;
    exports dev.weft.control;
    exports dev.weft.runtime;
    exports dev.weft.sync;
    exports dev.weft.internal to
            dev.weft.durable,
            dev.weft.test;
}

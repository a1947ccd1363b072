/** Generators, coroutines, tasks and channels. Code that suspends must be compiled with {@code weft-compiler}. */
@SuppressWarnings("module") // dev.weft.test is compiled later.
module dev.weft {
    requires static java.management;
    requires static jdk.jfr;
    requires static org.jspecify;

    exports dev.weft;
    exports dev.weft.control;
    exports dev.weft.runtime;
    exports dev.weft.sync;
    exports dev.weft.internal to
            dev.weft.test;
}

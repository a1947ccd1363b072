/** Runs tasks on a virtual clock, under a schedule that a seed fixes. */
module dev.weft.test {
    requires transitive dev.weft;
    requires java.management;
    requires static org.jspecify;
    requires static org.junit.jupiter.api;

    exports dev.weft.test;

    opens dev.weft.test to
            org.junit.platform.commons;
}

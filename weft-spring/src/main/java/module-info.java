// Weft in Spring Boot. The module is open, because Spring makes and proxies its beans by reflection.
@SuppressWarnings("requires-transitive-automatic") // Reactor's types are in the API, and it has no descriptor.
open module dev.weft.spring {
    requires transitive dev.weft;
    requires transitive org.reactivestreams;
    requires transitive reactor.core;
    requires context.propagation;
    requires java.sql;
    requires org.apache.commons.logging;
    requires spring.aop;
    requires spring.beans;
    requires spring.boot;
    requires spring.boot.autoconfigure;
    requires spring.context;
    requires spring.core;
    requires static dev.weft.durable;
    requires static jakarta.servlet;
    requires static micrometer.core;
    requires static micrometer.observation;
    requires static org.jspecify;
    requires static spring.boot.actuator;
    requires static spring.boot.health;
    requires static spring.jdbc;
    requires static spring.security.core;
    requires static spring.tx;
    requires static spring.web;
    requires static spring.webflux;
    requires static spring.webmvc;

    exports dev.weft.spring;

    provides dev.weft.ThreadContext with
            dev.weft.spring.internal.tx.OpenTransactions;
}

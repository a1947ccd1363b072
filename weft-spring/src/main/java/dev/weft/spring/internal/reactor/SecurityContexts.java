package dev.weft.spring.internal.reactor;

import org.jspecify.annotations.Nullable;
import org.springframework.security.authentication.AnonymousAuthenticationToken;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.context.ReactiveSecurityContextHolder;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextImpl;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/** Turns the {@code Mono} in which reactive Spring Security keeps the user into the entry for {@code SecurityContextHolder}. */
final class SecurityContexts {
    /** The key of Spring Security's accessor for that holder. */
    private static final String HOLDER = SecurityContext.class.getName();

    private SecurityContexts() {}

    /** Returns null if the context has no such {@code Mono}. */
    static @Nullable Mono<ContextView> resolve(ContextView context) {
        if (!context.hasKey(SecurityContext.class)) {
            return null;
        }
        return ReactiveSecurityContextHolder.getContext()
                .filter(found -> found.getAuthentication() != null)
                .switchIfEmpty(Mono.fromSupplier(SecurityContexts::anonymous))
                .map(found -> Context.of(context).put(HOLDER, found));
    }

    /** Method security denies an anonymous user, which asks for a login; with no user at all it fails. */
    private static SecurityContext anonymous() {
        return new SecurityContextImpl(new AnonymousAuthenticationToken(
                "weft", "anonymousUser", AuthorityUtils.createAuthorityList("ROLE_ANONYMOUS")));
    }
}

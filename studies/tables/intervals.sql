-- 95% intervals of a share, with the domain as the unit of sampling. docs/methods.md has the method and its test.

-- How many independent observations a share is worth. Each domain has a part and a whole, and the last three
-- arguments are the sums of part², part × whole and whole² over the domains.
CREATE MACRO IF NOT EXISTS effective_size(part, whole, part_squares, products, whole_squares) AS
CASE WHEN whole_squares > 0 THEN least(
    whole,
    1 / (
        CASE
            -- No domain differs from another, so assume the worst: that each is all or nothing.
            WHEN part IN (0, whole) THEN whole_squares / pow(whole, 2)
            ELSE greatest(0, part_squares - 2 * (part / whole) * products + pow(part / whole, 2) * whole_squares)
                / part / (whole - part)
        END
        -- Few domains, or few that weigh much, understate their own spread.
        + pow(whole_squares / pow(whole, 2), 2)
    )
) END;

-- Wilson's bound, in percent: the lower with a side of -1, and the upper with 1.
CREATE MACRO IF NOT EXISTS share_bound(share, size, side) AS
CASE
    WHEN share = 50 + 50 * side AND size IS NOT NULL THEN share
    ELSE (size * share + 50 * pow(1.96, 2) + side * 1.96 * sqrt(size * share * (100 - share) + pow(50 * 1.96, 2)))
        / (size + pow(1.96, 2))
END;

-- Newcombe's margin of a difference, from the margins of its two shares and their correlation.
CREATE MACRO IF NOT EXISTS joint_margin(one, other, correlation) AS
sqrt(greatest(0, pow(one, 2) + pow(other, 2) - 2 * correlation * one * other));

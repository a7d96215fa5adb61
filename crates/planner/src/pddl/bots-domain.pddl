; Players who cooperate in a maze of areas, doors, walls, boxes and buttons. Every action is one step.
; The predicates and action signatures are those of the Botrix thesis (Godin, 2013).
(define (domain bots-domain)
  (:requirements :adl)
  (:types bot area weapon door button box)

  (:predicates
    ; What never changes.
    (physcannon ?weapon - weapon)                     ; it lifts boxes
    (sniper-weapon ?weapon - weapon)                  ; it presses buttons from afar
    (wall ?low ?high - area)
    (between ?door - door ?side1 ?side2 - area)
    (button-at ?button - button ?area - area)
    (can-shoot ?button - button ?area - area)
    (toggle ?button - button ?door1 ?door2 - door)    ; a single door is given twice

    ; What does.
    (can-move ?from ?to - area)                       ; both ways for each open door
    (at ?bot - bot ?area - area)
    (box-at ?box - box ?area - area)
    (weapon-at ?weapon - weapon ?area - area)
    (has ?bot - bot ?weapon - weapon)
    (carry ?bot - bot ?box - box)
    (empty ?bot - bot))                               ; it carries no box

  (:action move
    :parameters (?bot - bot ?to ?from - area)
    :precondition (and (can-move ?from ?to) (at ?bot ?from))
    :effect (and (not (at ?bot ?from)) (at ?bot ?to)))

  (:action fall
    :parameters (?bot - bot ?low ?high - area)
    :precondition (and (wall ?low ?high) (at ?bot ?high))
    :effect (and (not (at ?bot ?high)) (at ?bot ?low)))

  (:action climb-box
    :parameters (?bot - bot ?box - box ?low ?high - area)
    :precondition (and (wall ?low ?high) (box-at ?box ?low) (at ?bot ?low) (empty ?bot))
    :effect (and (not (at ?bot ?low)) (at ?bot ?high)))

  (:action take-weapon
    :parameters (?bot - bot ?weapon - weapon ?here - area)
    :precondition (and (weapon-at ?weapon ?here) (at ?bot ?here))
    :effect (and (not (weapon-at ?weapon ?here)) (has ?bot ?weapon)))

  (:action carry-box
    :parameters (?bot - bot ?box - box ?here - area ?gun - weapon)
    :precondition (and (physcannon ?gun) (has ?bot ?gun) (empty ?bot) (box-at ?box ?here) (at ?bot ?here))
    :effect (and (not (box-at ?box ?here)) (not (empty ?bot)) (carry ?bot ?box)))

  ; From the top of a wall, a box at its foot.
  (:action carry-box-far
    :parameters (?bot - bot ?box - box ?gun - weapon ?high ?low - area)
    :precondition (and (physcannon ?gun) (has ?bot ?gun) (empty ?bot)
                       (wall ?low ?high) (box-at ?box ?low) (at ?bot ?high))
    :effect (and (not (box-at ?box ?low)) (not (empty ?bot)) (carry ?bot ?box)))

  (:action drop-box
    :parameters (?bot - bot ?box - box ?here - area)
    :precondition (and (carry ?bot ?box) (at ?bot ?here))
    :effect (and (not (carry ?bot ?box)) (empty ?bot) (box-at ?box ?here)))

  ; Door 1 joins ?a and ?b, and door 2 joins ?c and ?d. Each opens if it was closed, and closes if it was open.
  (:action push-button
    :parameters (?bot - bot ?button - button ?door1 ?door2 - door ?here ?a ?b ?c ?d - area)
    :precondition (and (button-at ?button ?here) (at ?bot ?here) (empty ?bot)
                       (toggle ?button ?door1 ?door2) (between ?door1 ?a ?b) (between ?door2 ?c ?d))
    :effect (and (when (not (can-move ?a ?b)) (and (can-move ?a ?b) (can-move ?b ?a)))
                 (when (not (can-move ?c ?d)) (and (can-move ?c ?d) (can-move ?d ?c)))
                 (when (can-move ?a ?b) (and (not (can-move ?a ?b)) (not (can-move ?b ?a))))
                 (when (can-move ?c ?d) (and (not (can-move ?c ?d)) (not (can-move ?d ?c))))))

  (:action shoot-button
    :parameters (?bot - bot ?button - button ?door1 ?door2 - door ?rifle - weapon ?here ?a ?b ?c ?d - area)
    :precondition (and (can-shoot ?button ?here) (at ?bot ?here) (empty ?bot)
                       (sniper-weapon ?rifle) (has ?bot ?rifle)
                       (toggle ?button ?door1 ?door2) (between ?door1 ?a ?b) (between ?door2 ?c ?d))
    :effect (and (when (not (can-move ?a ?b)) (and (can-move ?a ?b) (can-move ?b ?a)))
                 (when (not (can-move ?c ?d)) (and (can-move ?c ?d) (can-move ?d ?c)))
                 (when (can-move ?a ?b) (and (not (can-move ?a ?b)) (not (can-move ?b ?a))))
                 (when (can-move ?c ?d) (and (not (can-move ?c ?d)) (not (can-move ?d ?c)))))))

; A problem of bots-domain: four rooms, four doors and three buttons. docs/pddl.md has the predicates.
(define (problem four-rooms)
  (:domain bots-domain)
  (:objects
    ann bob - bot
    hall study cellar garden - area
    door0 door1 door2 door3 - door
    button0 button1 button2 - button)
  (:init
    (at ann hall) (empty ann)
    (at bob hall) (empty bob)
    (between door0 hall study)
    (between door1 study cellar)
    (between door2 cellar garden)
    (between door3 hall cellar)
    (button-at button0 hall)
    (button-at button1 study)
    (button-at button2 cellar)
    (toggle button0 door0 door0)
    (toggle button1 door0 door3)
    (toggle button2 door2 door3))
  (:goal (and (at ann garden) (at bob garden))))

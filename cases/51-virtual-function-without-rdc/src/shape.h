#pragma once

class Shape {
 public:
  __device__ virtual int area() const = 0;
};

class Square : public Shape {
 public:
  __device__ explicit Square(int side) : side_(side) {}
  __device__ int area() const override;

 private:
  int side_;
};

class Triangle : public Shape {
 public:
  __device__ Triangle(int base, int height) : base_(base), height_(height) {}
  __device__ int area() const override;

 private:
  int base_;
  int height_;
};
